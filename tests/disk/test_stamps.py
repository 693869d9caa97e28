from types import SimpleNamespace

from twinmap.disk import stamps


def test_a_file_has_one_stamp_on_windows_whether_or_not_it_is_open(monkeypatch):
    monkeypatch.setattr(stamps, "sys", SimpleNamespace(platform="win32"))
    same = {"st_size": 5, "st_mtime_ns": 20, "st_birthtime_ns": 10}
    by_name, by_handle = SimpleNamespace(**same, st_ctime_ns=10), SimpleNamespace(**same, st_ctime_ns=30)
    assert stamps.settled_stamp(by_handle, now=100) == stamps.stamp_of(by_name)
    assert stamps.stamp_of(SimpleNamespace(**vars(by_name) | {"st_birthtime_ns": 15})) != stamps.stamp_of(by_name)
