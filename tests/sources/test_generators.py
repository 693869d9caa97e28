"""Each real generator's command, and then `twinmap map`. One that is not installed is skipped."""

import os
import subprocess
from pathlib import Path

import pytest
from projects import BASE, PATH, PROJECTS
from sites import snapshot

MANUAL = Path(__file__).parents[2] / "docs/other-generators.md"


@pytest.mark.parametrize("name", PROJECTS)
def test_every_public_page_is_listed_and_no_other(tmp_path, name):
    project = PROJECTS[name]
    project.write(tmp_path)
    built = project.publish(tmp_path)
    assert built.listed - project.optional == project.public
    assert set(built.on_map()) - {"/"} == built.listed
    assert not any(b"SECRET" in data for data in snapshot(built.out / "map").values())
    about = next(path for path in built.listed if "about" in path)
    assert built.label(about) == "About"
    assert "All that a reader should know of about" in built.row(about)
    if zebra := next((path for path in built.listed if "zebra" in path), None):
        order = list(built.on_map())
        assert order.index(zebra) < order.index(zebra.replace("zebra", "apple")) < order.index(about)
        assert built.parent(zebra).lower() == "guide"


@pytest.mark.skipif(os.name == "nt", reason="the recipes are for a POSIX shell")
@pytest.mark.parametrize("name", PROJECTS)
def test_the_manuals_recipe_leaves_nothing_of_a_removed_page(tmp_path, name):
    project, row = PROJECTS[name], f"| {name.replace('material', 'mkdocs')} | `"
    recipe = next(line for line in MANUAL.read_text("utf-8").splitlines() if line.lower().startswith(row)).split("`")[1]
    scripts = {"package.json": '{"scripts": {"build": "docusaurus build"}}'} if "npm" in recipe else {}
    project.write(tmp_path, scripts)
    project.publish(tmp_path)
    assert any("about" in str(file) for file in snapshot(tmp_path / project.out))
    (tmp_path / next(file for file in project.files if "about" in file)).unlink()
    env = os.environ | {"PATH": PATH, "DOCUSAURUS_NO_PERSISTENT_CACHE": "true", "npm_config_offline": "true"}
    subprocess.run(f"{recipe} --base-url {BASE}", shell=True, cwd=tmp_path, env=env, check=True)
    assert [file for file in snapshot(tmp_path / project.out) if "about" in str(file)] == []


@pytest.mark.parametrize(
    ("name", "source", "path"),
    [
        ("hugo", "content/posts/second.md", "/2019/later/"),
        ("material", "docs/guide/apple.md", "/guide/apple/"),
        ("jekyll", "_posts/2019-01-02-first.md", "/2019/01/02/first.html"),
        ("sphinx", "source/apple.rst", "/apple.html"),
    ],
)
def test_in_a_fresh_clone_one_edit_moves_one_lastmod(tmp_path, name, source, path):
    project = PROJECTS[name]
    folder = project.write(tmp_path / "origin")
    folder.commit("2020-01-01")

    def dates_in(clone):
        subprocess.run(["git", "clone", "-q", folder.root, clone], check=True)
        built = project.publish(clone)
        return {page: built.lastmod(page) for page in built.entries}

    before = dates_in(tmp_path / "before")
    folder.write({f"../{source}": project.files[source] + "\nOne more paragraph.\n"}).commit("2021-02-03")
    assert before[path] == "2020-01-01T12:00:00Z"
    assert dates_in(tmp_path / "after") == before | {path: "2021-02-03T12:00:00Z"}
