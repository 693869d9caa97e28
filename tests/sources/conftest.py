import pytest
from running_sites import Running


@pytest.fixture
def running(server, tmp_path, monkeypatch):
    monkeypatch.setattr("twinmap.sources.crawl.reader.RETRY_PAUSES", (0, 0))
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    return Running(server, tmp_path)
