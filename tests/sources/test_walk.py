"""Files that lie among the pages, and are not meant to be published."""

import pytest
from sites import Folder, run

BASE = ("--base-url", "https://example.org")


def loose(tmp_path, files):
    """A site with no content folder."""
    return Folder(tmp_path / "site", tmp_path / "out").write({f"../{name}": text for name, text in files.items()})


@pytest.mark.parametrize(
    "ignoring",
    [
        {".gitignore": "notes/\r\n"},
        {".gitignore": "*.md\n!a.md"},
        {"notes/.gitignore": "/salaries.*"},
        {"../.gitignore": "site/notes", "../.git/HEAD": ""},
        {".git/info/exclude": "salaries.md"},
    ],
)
def test_what_git_ignores_is_left_out_where_the_whole_folder_is_the_content(tmp_path, ignoring):
    folder = loose(tmp_path, {"a.md": "", "notes/salaries.md": "# SECRET"} | ignoring)
    built = folder.build(*BASE)
    assert built.listed == {"/a/"} and not built.holds("SECRET")
    assert "git ignores them: notes/" in built.said
    assert "git ignores it" in run("explain", "notes/salaries.md", "--site", folder.root).output
    assert folder.write({"../twinmap.toml": 'content = "."'}).build(*BASE).holds("SECRET")


def test_a_site_that_a_repository_ignores_whole_is_still_built(tmp_path):
    assert loose(tmp_path, {"a.md": "", "../.gitignore": "*", "../.git/HEAD": ""}).build(*BASE).listed == {"/a/"}


@pytest.mark.parametrize(
    "name",
    [
        "a.sync-conflict-20250304-101010-ABCDEFG.md",
        "a (Laptop's conflicted copy 2025-03-04).md",
        "a (conflicted copy 2025-03-04 101010).md",
        "a_conflict-20250304-101010.md",
        "a_BACKUP_1234.md",
        "a_REMOTE_1234.md",
    ],
)
def test_a_sync_or_merge_tools_copy_is_no_page(site, name):
    built = site({"a.md": "", name: "# SECRET", "conflict-resolution.md": "", "base_2.md": ""}).build()
    assert built.listed == {"/a/", "/conflict-resolution/", "/base_2/"}
