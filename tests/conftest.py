import pytest
from html_folders import HtmlFolder
from sites import Folder

pytest_plugins = ["frameworks", "loopback", "servers"]


@pytest.fixture
def site(tmp_path):
    """Makes a site from a dict of files: `site({"a.md": "# A"}, 'slugs = "lower"')`."""

    def make(files, settings="", base_url="https://example.org"):
        folder = Folder(tmp_path / "site", tmp_path / "out", base_url)
        (folder.root / "content").mkdir(parents=True, exist_ok=True)
        folder.write({**files, "../twinmap.toml": f'base_url = "{base_url}"\n{settings}\n'})
        return folder

    return make


@pytest.fixture
def built_folder(tmp_path):
    """Makes a folder of HTML from a dict of files."""
    return HtmlFolder(tmp_path / "site").write
