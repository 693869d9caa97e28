"""A page that is filled into a stencil has the bytes that the template gives."""

import random

import pytest
from sites import page, snapshot

from twinmap.render import stencil

# Each is also something else on the page, or needs escaping.
KINDS = ("textbook", "section", "article")
WORDS = ("Notes", *KINDS, "1", "More", "A & <b>'B'</b> \"C\"", "100% {sure}", "Дроби", "2021-01-02")
HEADERS = (
    {},
    {},
    {"noindex": True},
    {"date": "2021-01-02"},
    {"date": "2021-01-02", "lastmod": "2021-01-02"},
    {"date": "2020-03-04", "lastmod": "2021-01-02"},
    {"canonical": "https://example.com/a?b&c"},
)
TEXTS = ("", "Plain.", "## More\n\n### Less & less", "## One\n\n## Two", "![a](https://example.com/a.png?x&y)", "# $x$")


def test_filled_pages_equal_rendered_ones(site, monkeypatch):
    rng = random.Random(1)
    files = {"book/_index.md": page("", kind="textbook"), "alone.md": page("Text.", kind="textbook", title="textbook")}
    files["../twinmap.toml"] = 'base_url = "https://example.org/docs"\ntitle = "Notes"\nlanguages = ["en", "ru"]'
    for number in range(900):
        header = {"title": rng.choice(WORDS * 2 + (f"Page {number}",) * 40), **rng.choice(HEADERS)}
        if rng.random() < 0.3:
            header["description"] = rng.choice(WORDS)
        stem = rng.choice((f"p{number // 2}",) * 2 + (f"f{number // 30}/_index", f"f{number // 30}/p{number}"))
        name = f"{rng.choice(('', 'book/', 'book/part/'))}{stem}{rng.choice(('', '', '.ru'))}.md"
        files[name] = page(rng.choice(TEXTS), **header)
    folder, filled, fill = site(files), [], stencil.Stencil.fill
    monkeypatch.setattr("twinmap.workers.count_cores", lambda: 1)
    monkeypatch.setattr(stencil.Stencil, "fill", lambda *given: filled.append(1) or fill(*given))
    with_stencils = snapshot(folder.build().out)
    assert len(filled) > 200

    monkeypatch.setattr(stencil.Stencils, "render", lambda stencils, *given: stencils.render_in_full(*given[:2]))
    monkeypatch.setattr("twinmap.disk.state.code_version", lambda: 0)  # so that every page is rendered again
    assert snapshot(folder.build().out) == with_stencils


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
