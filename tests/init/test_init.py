import re

import pytest
from sites import Folder, run, snapshot

BASE = ("--base-url", "https://example.org")


def folder_with(tmp_path, files):
    return Folder(tmp_path / "site", tmp_path / "out").write({f"../{name}": text for name, text in files.items()})


def test_the_starter_site_builds_with_no_warnings(tmp_path):
    folder = folder_with(tmp_path, {})
    said = run("init", folder.root, *BASE).output
    built = folder.build()
    assert built.listed == {"/guide/", "/guide/add-a-page/", "/guide/order-and-drafts/"}
    assert "warning" not in built.said
    assert "twinmap serve" in said and "--preview" in said


def test_no_address_is_made_up(tmp_path):
    folder = folder_with(tmp_path, {})
    assert "Set base_url" in run("init", folder.root).output
    assert "base_url is not set" in folder.refusal()


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "# A", "notes/B c.md": "# B"},
        {"content/a.md": "# A", "README.md": "# Not content"},
        {"hugo.toml": "uglyURLs = true", "content/A b.md": "# A"},
        {"config/_default/hugo.toml": "title = 'T'", "content/A b.md": "# A"},
        {"mkdocs.yml": "site_name: T", "docs/a.md": "---\nslug: b\n---\n# A"},
        {"book.toml": "", "src/SUMMARY.md": "- [A](a.md)", "src/a.md": "# A"},
    ],
)
def test_existing_content_gets_only_a_settings_file_that_changes_no_address(tmp_path, files):
    folder = folder_with(tmp_path, files)
    assert run("init", folder.root).exit_code == 0
    assert snapshot(folder.root).keys() == {*files, "twinmap.toml"}
    after = folder.build("--maps-only", *BASE).listed
    (folder.root / "twinmap.toml").unlink()
    assert after == folder.build("--maps-only", *BASE).listed != set()


def test_a_generators_owner_is_given_the_recipe(tmp_path):
    said = run("init", folder_with(tmp_path, {"mkdocs.yml": "site_name: T", "docs/a.md": "# A"}).root).output
    assert "mkdocs build" in said and "twinmap map" in said


def test_nothing_is_overwritten(tmp_path):
    folder = folder_with(tmp_path, {"twinmap.toml": 'title = "Mine"'})
    assert "already there" in run("init", folder.root, *BASE).output
    assert snapshot(folder.root) == {"twinmap.toml": b'title = "Mine"'}


def test_every_commented_setting_works_once_uncommented(tmp_path):
    folder = folder_with(tmp_path, {})
    run("init", folder.root)
    folder.write({"../static/favicon.svg": "<svg/>", "../brand.css": "", "../templates/own.html": ""})
    folder.write({"../logo.svg": "<svg/>"})
    file = folder.root / "twinmap.toml"
    file.write_text(re.sub(r"(?m)^# (?=\w+ = )", "", file.read_text()))
    assert "/guide/" in folder.build().listed


def test_a_bad_address_writes_nothing(tmp_path):
    result = run("init", tmp_path / "new", "--base-url", "example.org")
    assert result.exit_code == 1 and "https://" in result.output
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("file", "command"), [("index.html", "twinmap map . "), ("_site/index.html", "map _site ")])
def test_a_folder_of_html_gets_settings_and_no_starter_pages(tmp_path, monkeypatch, file, command):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("<title>Home</title>")
    monkeypatch.chdir(tmp_path)
    assert command in run("init").output
    assert {path.name for path in tmp_path.iterdir()} == {"twinmap.toml", file.partition("/")[0]}
