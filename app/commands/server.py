"""Runs the application on Granian, in one worker process that ends when this one does."""

import errno
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from wsgiref.types import WSGIApplication

import click

from .. import garbage_collector, workers
from ..model.problems import Failure, error
from ..model.wording import counted, printable
from .terminal import show_problems

# Each download of a large file holds a thread, and two file descriptors of the usual 1,024, for as long as it lasts.
DOWNLOADS = 384
THREADS = DOWNLOADS + 128  # started as needed


def run(site: str, host: str, port: int, base_url: str | None, preview: bool) -> None:
    address = resolved(host)
    if preview and not ip_address(address).is_loopback:
        raise click.UsageError("--preview shows drafts, so it listens only on this machine: leave out --host")
    with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as holder:
        listen(site, address, reserve(holder, address, port), base_url, preview)


def listen(site: str, address: str, port: int, base_url: str | None, preview: bool) -> None:
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.log import LogLevels

    server = Granian(
        "twinmap",
        address,
        port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        blocking_threads=THREADS,
        workers_kill_timeout=2,
        log_level=LogLevels.critical,
    )
    server.serve(target_loader=partial(load, site, address, port, base_url, preview), wrap_loader=False)


def resolved(host: str) -> str:
    try:
        found = socket.getaddrinfo(host.strip("[]"), 0, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        hint = "give 127.0.0.1 for this machine alone, or 0.0.0.0 for all its networks"
        raise Failure(error("serve", "--host", f'"{host}" is not an address of this machine', hint)) from None
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])


def reserve(holder: socket.socket, address: str, port: int) -> int:
    """Tried here first: on Linux, Granian would share a busy port with another of its kind, and say nothing."""
    try:
        with socket.create_server((address, port), family=holder.family) as trial:
            port = int(trial.getsockname()[1])
    except OSError as fault:
        if fault.errno == errno.EADDRINUSE:
            hint = "stop the program that uses it, or choose another with --port; 0 takes any free one"
            raise Failure(error("serve", "--port", f"port {port} is already in use", hint)) from None
        message = f"cannot listen on {address}, port {port}: {str(fault.strerror).partition(' (')[0]}"
        hint = "use an address of this machine, and a port over 1023"
        raise Failure(error("serve", "--host", message, hint)) from None
    if sys.platform == "linux":  # Granian listens only once the site is read, and nothing may take the port meanwhile
        with suppress(OSError):
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, True)
            holder.bind((address, port))
    return port


def load(site: str, address: str, port: int, base_url: str | None, preview: bool) -> WSGIApplication:
    """Runs in the worker."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent stops it
    workers.may_spawn = True

    from ..load.settings import load_settings
    from ..render.sitemap.robots import robots_notes
    from ..web.application import application, open_site, with_shortcut

    garbage_collector.keep_existing()
    is_local = ip_address(address).is_loopback
    if ip_address(address).is_unspecified:
        address = "::1" if ":" in address else "127.0.0.1"
    own_url, folder = f"http://{f'[{address}]' if ':' in address else address}:{port}", os.path.abspath(site)
    try:
        stand_in = own_url if is_local and not load_settings(folder, base_url).base_url else ""
        with garbage_collector.paused():
            live = open_site(folder, base_url, stand_in, preview, show_problems)
    except Failure as failure:
        show_problems(failure.problems)
        sys.exit(1)
    app, settings = application(live, folder, stand_in), live.snapshot.settings
    show_problems(robots_notes(settings))
    pages = counted(sum(home.size for home in live.snapshot.site.homes.values()), "page")
    greeting = (
        f"{click.style('Previewing' if preview else 'Serving', fg='green', bold=True)} {pages} of {printable(folder)}\n"
        f"  map      {own_url}{settings.base_path}{settings.map.path[:-1]}\n"
        f"  sitemap  {own_url}{settings.base_path}/sitemap.xml\n"
        "Saved changes show at once. Ctrl-C stops the server."
    )
    threading.Thread(target=workers.end_with_parent, daemon=True).start()
    threading.Thread(target=greet, args=(address, port, greeting), daemon=True).start()
    return with_shortcut(app, live, stand_in, DOWNLOADS)


def greet(address: str, port: int, greeting: str) -> None:
    """Once the port answers, so that a script may wait for these lines."""
    for _ in range(500):
        with suppress(OSError), socket.create_connection((address, port), timeout=1):
            break
        time.sleep(0.01)
    click.echo(greeting)
