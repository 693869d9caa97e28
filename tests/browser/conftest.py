"""Real Chromium, and a small site served to it on loopback."""

import os
import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from sites import Folder, page

UNBROKEN = "Donaudampfschifffahrtsgesellschaftskapitän" * 4
SETTINGS = 'title = "Library"\nlanguages = ["en", "ru", "fa"]\n'
FILES = {
    "_index.md": page("Welcome.", title="Library"),
    "_index.ru.md": page("Добро пожаловать.", title="Библиотека"),
    "_index.fa.md": page("Twinmap یک نقشه است.", title="کتابخانه"),
    "science/_index.md": page("How things work.", title="Science", order=1),
    "science/optics/_index.md": page("A book about light.", title="Optics", kind="textbook"),
    "science/optics/one/_index.md": page("Straight lines.", title="Rays"),
    "science/optics/one/lesson.md": Path(__file__).with_name("lesson.md").read_text("utf-8"),
    "science/optics/two/_index.md": page("Ripples.", title="Beyond rays"),
    "science/optics/two/waves.md": page("Light has a wavelength.", title="Interference"),
    "science/optics/two/waves.ru.md": page("У света есть длина волны.", title="Интерференция"),
    **{f"science/notes/{number}.md": page("A note.", title=f"Note {number}") for number in range(120)},
    "words/_index.md": page("Titles in several scripts.", title="Words", order=2),
    "words/cafe.md": page("Coffee.", title="Café Straße"),
    "words/tree.md": page("Дерево.", title="Ёлка и сосна"),
    "words/light.md": page("光。", title="光的折射定律"),
    "words/uzbek.md": page("Til.", title="Oʻzbek tili"),
    "words/markup.md": page("Text.", title="'<img src=x onerror=alert(1)>'"),
    "words/about-optics.md": page("More.", title="A history of optics"),
    "words/secret.md": page("Hidden.", title="Zebra", noindex="true"),
    f"{UNBROKEN[:60]}/_index.md": page(UNBROKEN, title=UNBROKEN, kind="textbook"),
    f"{UNBROKEN[:60]}/a.md": page(f"## {UNBROKEN}\n\n`{UNBROKEN}` ${'a+' * 60}b$\n\n## Two", title=UNBROKEN),
    "deep/" + "d/" * 40 + "end.md": page("The bottom.", title="End"),
}


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Content-Security-Policy", "default-src 'self'")
        super().end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def library(browser, tmp_path_factory):
    """The built site, in a folder of its host."""
    root = tmp_path_factory.mktemp("library")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root / "host")) as server:
        base_url = f"http://127.0.0.1:{server.server_port}/learn"
        folder = Folder(root / "site", root / "host" / "learn", base_url)
        built = folder.write({**FILES, "../twinmap.toml": f'base_url = "{base_url}"\n{SETTINGS}'}).build()
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield built
        server.shutdown()


@pytest.fixture
def visit(browser, library):
    """Opens a path in a new tab. An error in the console, as from a missing file or the CSP, fails the test."""
    contexts, errors = [], []

    def open_tab(path, width=1280, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        tab = contexts[-1].new_page()
        tab.on("pageerror", lambda error: errors.append(str(error)))
        tab.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        tab.goto(library.base_url + path)
        return tab

    yield open_tab
    for context in contexts:
        context.close()
    assert errors == []


class StaticHost(SimpleHTTPRequestHandler):
    """As most hosts do, it answers every wrong address with the one /404.html."""

    def send_error(self, code, *arguments):
        file = Path(self.directory, "404.html")
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(file.read_bytes() if file.exists() else b"Not found")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def open_folder(browser):
    """Serves a built folder at the root of a host, and opens a path in it."""
    with ExitStack() as stack:

        def open_tab(folder, path):
            server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), partial(StaticHost, directory=folder)))
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(server.shutdown)
            tab = stack.enter_context(browser.new_context(viewport={"width": 1400, "height": 900})).new_page()
            tab.goto(f"http://127.0.0.1:{server.server_port}{path}")
            return tab

        yield open_tab
