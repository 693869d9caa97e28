"""With real generators: a page is renamed, the audit's lines are added, and its old address opens the new page."""

import shutil
import subprocess

import pytest
from sites import run

TEXT = "A lens bends the rays that pass through it, and so it forms an image on a screen."
MKDOCS = {"mkdocs.yml": "site_name: Light\nsite_url: {url}/\nsite_dir: out", "docs/index.md": "# Light\n\nAll of it."}
SPHINX = {"docs/conf.py": "project = 'Light'", "docs/index.rst": "Light\n=====\n\n.. toctree::\n   :glob:\n\n   *\n"}


@pytest.mark.parametrize(
    ("command", "files", "ending", "address"),
    [
        (["mkdocs", "build", "-q"], MKDOCS, "md", "/{}/"),
        (["sphinx-build", "-q", "docs", "out"], SPHINX, "rst", "/{}.html"),
    ],
)
def test_the_old_address_opens_the_new_page(browser, server, tmp_path, command, files, ending, address):
    def publish():
        shutil.rmtree(out, ignore_errors=True)
        subprocess.run(command, cwd=site, check=True)
        assert run("map", out, "--site", site, "--force", "--base-url", server.url).exit_code == 0

    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    site, out, live = tmp_path / "site", tmp_path / "site/out", tmp_path / "live"
    (site / "docs").mkdir(parents=True)
    for name, text in (files | {f"docs/lenses.{ending}": f"Lenses\n======\n\n{TEXT}\n"}).items():
        (site / name).write_text(text.format(url=server.url))
    publish()
    server.host(shutil.copytree(out, live))
    (site / f"docs/lenses.{ending}").rename(site / f"docs/optics.{ending}")
    publish()
    result = run("audit", out, "--since", server.url, "--format", "redirects")
    assert result.exit_code == 1
    (site / "twinmap.toml").write_text(f"[redirects]\n{result.stdout}")
    publish()
    result = run("audit", out, "--since", server.url, "--strict")
    assert result.exit_code == 0, result.output
    server.host(out)
    with browser.new_context() as context:
        context.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
        tab = context.new_page()
        tab.goto(f"{server.url}{address.format('lenses')}#lenses", wait_until="commit")
        tab.wait_for_url(f"{server.url}{address.format('optics')}#lenses")
        assert TEXT in tab.inner_text("body")
