"""Rules that hold for any body: no text is lost in silence, and scanning finds each file that rendering uses."""

import random

import pytest
from bodies import rendered

from twinmap.markdown.summary.skim import skim
from twinmap.model.problems import Failure

DIALECTS = ["commonmark", "python-markdown"]


def render(text, dialect, resolve=str, trust=False):
    return rendered(text, title="", dialect=dialect, trust=trust, resolve=resolve)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("unit", "count"),
    [
        (">", 300),
        ("- ", 100),
        ("<div>", 400),
        ("<div markdown>\n", 5),
        ("[", 50_000),
        ("*a ", 20_000),
        ("<script> ", 1),
    ],
)
def test_odd_markup_within_the_limits_renders_whole(dialect, unit, count):
    shown = render(unit * count + "inner\n\nlast", dialect).html
    assert "inner" in shown
    assert "last" in shown


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    "make",
    [
        lambda: ">" * 10_000_000,
        lambda: "[" * 10_000_000,
        lambda: "- " * 5_000 + "x",
        lambda: "<div>" * 5_000,
        lambda: "# " + "<b>" * 990 + "x",
        lambda: "".join(f"<p><b id={n}></p>" for n in range(5_000)),
        lambda: "<a " + " ".join(f"a{n}" for n in range(50_000)) + ">",
    ],
)
def test_markup_past_the_limits_is_refused(dialect, make):
    with pytest.raises(Failure, match="more than"):
        skim(make(), heading=True, description=True)
    with pytest.raises(Failure, match="more than"):
        render(make(), dialect)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_unclosed_comment_hides_the_rest_and_says_so(dialect):
    body = render("Shown `<!--`\n\n<!-- oops\n\nHidden", dialect)
    assert body.html == "<p>Shown <code>&lt;!--</code></p>"
    assert [(problem.kind, problem.line) for problem in body.problems] == [("unclosed-comment", 3)]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_unclosed_heading_ends_with_its_line(dialect):
    page = "<h1>Title\n\nText."
    assert skim(page, heading=True, description=False).heading == "Title"
    assert "Text." in render(page, dialect).html


def indented(text):
    return "    " + text.replace("\n", "\n    ")


LEAVES = ["![a](%s)", "[a](%s)", '<img src="%s">', "[a](my %s)", "![[%s]]", "[r%s][]\n[r%s]: %s", "```\n![a](%s)\n```"]
WRAPS = [
    lambda text: f"!!! note\n\n{indented(text)}",
    lambda text: f'??? tip "T"\n{indented(text)}',
    lambda text: f'=== "T"\n\n{indented(text)}',
    lambda text: f"/// note\n{text}\n///",
    lambda text: f"- item\n\n{indented(text)}",
    lambda text: f"1. item\n\n{indented(text)}",
    lambda text: f"Term\n:   Sense\n\n{indented(text)}",
    lambda text: f"<div markdown>\n{text}\n</div>",
    lambda text: f"<br>\n{text}",
    lambda text: "> " + text.replace("\n", "\n> "),
    lambda text: f"{{{{< box >}}}}\n{text}\n{{{{< /box >}}}}",
]


def random_page(chance):
    blocks = []
    for number in range(3):
        block = chance.choice(LEAVES).replace("%s", f"f{number}.png")
        for wrap in chance.sample(WRAPS, chance.randrange(3)):
            block = wrap(block)
        blocks.append(block)
    return "\n\n".join(blocks)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_scanning_finds_every_file_that_the_page_uses(dialect):
    chance = random.Random(1)
    for _ in range(1000):
        page = random_page(chance)
        used = []
        render(page, dialect, resolve=used.append)
        found = skim(page, heading=False, description=False)
        files = found.images + found.links
        if dialect == "python-markdown":
            files += found.markdown_images + found.markdown_links
        assert {target.replace(" ", "%20") for target in used} <= set(files), page
