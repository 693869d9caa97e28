"""Runs the nginx recipes of the manual, with only their ports and folders changed."""

import dataclasses
import re
import shutil
import socket
import subprocess
from contextlib import suppress

import pytest
from sites import PROJECT, run

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
RECIPES = re.findall(r"```nginx\n(.*?)```", (PROJECT / "docs/deploying.md").read_text("utf-8"), re.S)
TEMPORARY = "".join(f"{kind}_temp_path tmp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
TYPES = "types { text/html html; application/xml xml; text/plain txt; text/css css; }"


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
@pytest.mark.parametrize("recipe", RECIPES, ids=["static", "proxy", "sub-folder", "several servers"])
def test_an_nginx_recipe_gives_a_site_that_passes_an_audit(site, serve, until, tmp_path, recipe):
    reserved = socket.create_server(("127.0.0.1", 0))
    port = reserved.getsockname()[1]
    prefix = "/learn" * ("/learn/" in recipe)
    folder = site(
        {"_index.md": "# Home", "learn/я 1.md": "# Ya", "b.md": "# B"}, base_url=f"http://127.0.0.1:{port}{prefix}"
    )
    folder.build()
    recipe = recipe.replace("listen 80;", f"listen 127.0.0.1:{port};").replace("/srv/site/public", str(folder.out))
    servers = {address: serve(folder) for address in {"127.0.0.1:8000", *re.findall(r"127\.0\.0\.1:800\d\b", recipe)}}
    recipe = re.sub(r"127\.0\.0\.1:800\d\b", lambda address: f"127.0.0.1:{servers[address[0]].port}", recipe)
    start = "daemon off; master_process off; pid nginx.pid; events {}"
    (tmp_path / "nginx.conf").write_text(f"{start} http {{ access_log off; {TEMPORARY} {TYPES} {recipe} }}")
    front = dataclasses.replace(servers["127.0.0.1:8000"], port=port)

    def is_up():
        with suppress(OSError):
            return front.get("/robots.txt").status == 200

    reserved.close()
    with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            assert until(is_up, 10)
            audit = run("audit", front.url)
            assert audit.exit_code == 0, audit.output
            assert front.get(f"{prefix}/b").headers["Location"] == f"{prefix}/b/"
            tag = front.get(f"{prefix}/sitemap.xml").headers["ETag"]
            assert [front.get(f"{prefix}/sitemap.xml", If_None_Match=tag).status for _ in range(2)] == [304, 304]
            assert {front.get(f"{prefix}/{path}").status for path in ("nothing", ".twinmap-build/")} == {404}
        finally:
            nginx.terminate()
