"""Withdrawal: of a page that was public and is then hidden or deleted, the next run leaves no trace."""

import random

import pytest
from secrets_in_markdown import (
    HIDING_LINES,
    LINES_THAT_HIDE_ONE_PAGE,
    SEEDS,
    addresses_of,
    built_files,
    generated_site,
    marked_words,
    served_files,
)
from sites import page


@pytest.mark.parametrize("seed", range(12 * SEEDS))
def test_a_withdrawn_page_leaves_no_trace(client, clock, seed):
    rng = random.Random(seed)
    made, settings = generated_site(rng)
    text = made.text("old/")
    pages = {
        "old/_index.md": "# Old",
        "old/gone.md": page(text, date="2020-01-03"),
        "old/quoting.md": "# Quoting\n\n{{#include gone.md}}\n",
    }
    web = client(made.files | pages, settings)
    before = built_files(web.folder)
    assert marked_words(before).keys() >= {"/old/gone/", "/old/quoting/", "/map/", "/llms.txt", "/feed.xml"}
    assert marked_words(served_files(web, before))

    way = rng.choice(["line", "line", "line", "section", "part", "delete", "exclude"])
    if way == "line":
        web.folder.write({"old/gone.md": f"---\n{rng.choice(HIDING_LINES + LINES_THAT_HIDE_ONE_PAGE)}\n---\n{text}"})
    elif way == "section":
        web.folder.write({"old/_index.md": f"---\n{rng.choice(HIDING_LINES)}\n---\n# Old"})
    elif way == "part":
        web.folder.write({"old/gone.md": page(f"<div hidden>\n\n{text}\n</div>\n", date="2020-01-03")})
    elif way == "delete":
        (web.folder.root / "content/old/gone.md").unlink()
    else:
        file = web.folder.root / "twinmap.toml"
        file.write_text(file.read_text().replace("exclude = [", 'exclude = ["gone.md", '))
    for _ in range(2):  # the second time, any wait is over
        web.refresh()
        clock.ahead += 3

    for published in (built_files(web.folder), served_files(web, {*before, *addresses_of(made.files)})):
        assert marked_words(published) == {}
        assert published.keys() >= made.public.keys()
