"""A running server says when a rename drops an address or breaks links, until that is mended."""

import pytest
from sites import page

LENS = "# Lenses\n\nThey bend light."
FILES = {"lens.md": LENS, "a.md": "# A\n\n[By file](lens.md)\n\n[By address](/lens/), [dead](none.md)", "b.md": "# B"}


def said(web, files):
    web.save(files)
    for _ in range(2):  # a new folder is first seen, and then found to be still
        web.wait(3)
    return {(problem.kind, problem.file.removeprefix("content/"), problem.line) for problem in web.site.problems}


def test_a_rename_is_reported_with_its_line_until_it_is_mended(live, caplog):
    web = live(FILES, preview=True)
    links = {("dead-link", "a.md", 3), ("dead-link", "a.md", 5)}
    assert said(web, {"lens.md": None, "glass.md": LENS}) == {("moved", "glass.md", 0), *links}
    for text in (caplog.text, web.get("/b/").text, web.get("/lens/").text):
        assert "aliases: [/lens/]" in text and "a.md:3" in text
    assert said(web, {"glass.md": page(LENS, aliases="[/lens/]")}) == {("dead-link", "a.md", 3)}
    assert said(web, {"a.md": "# A\n\n[By file](glass.md)"}) == set()
    assert caplog.text.count("a.md:3") == 1
    assert "problem" not in web.get("/b/").text


def test_a_rename_in_two_steps_is_a_move_and_one_that_is_undone_is_forgotten(live):
    web = live({"lens.md": LENS, "b.md": "# B"})
    assert said(web, {"lens.md": None}) == {("gone", "lens.md", 0)}
    assert said(web, {"glass.md": LENS}) == {("moved", "glass.md", 0)}
    assert said(web, {"glass.md": None, "lens.md": LENS}) == set()


def test_a_moved_pages_own_links_and_a_renamed_image_are_checked(live):
    text = "# A\n\n[B](../x/b.md)"
    web = live({"y/a.md": text, "x/b.md": "# B\n\n![Ray](ray.png)", "x/ray.png": "x"})
    found = said(web, {"y/a.md": None, "y/z/a.md": text, "x/ray.png": None, "x/beam.png": "x"})
    assert found == {("moved", "y/z/a.md", 0), ("dead-link", "y/z/a.md", 3), ("dead-image", "x/b.md", 3)}


@pytest.mark.parametrize("preview", [False, True])
def test_a_draft_has_no_address_to_lose(live, preview):
    web, draft = live({"lens.md": LENS, "b.md": "# B"}, preview=preview), page(LENS, draft="true")
    assert said(web, {"lens.md": draft}) == said(web, {"lens.md": None, "glass.md": draft}) == set()
