"""Compiled templates are kept between runs."""

import pytest
from sites import page, snapshot


@pytest.mark.parametrize("damage", [b"", b"j2", b"\x80\x04garbage" * 9])
def test_a_damaged_compiled_template_is_compiled_again(site, monkeypatch, tmp_path, damage):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    folder = site({"_index.md": page("Text.")})
    first = snapshot(folder.build().out)
    compiled = list(temporary.rglob("twinmap-*.cache"))
    assert compiled
    for file in compiled:
        file.write_bytes(file.read_bytes()[:18] + damage)
    (folder.out / "index.html").unlink()
    assert snapshot(folder.build().out) == first
