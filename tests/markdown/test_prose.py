"""Plain prose is finished without a tree, and must come out as the tree would give it."""

import random

import pytest
from msgspec.structs import replace

from twinmap.markdown.body import pipeline
from twinmap.markdown.document import parse_html, to_html
from twinmap.markdown.summary.headings import find_headings
from twinmap.markdown.surroundings import ALONE

WORDS = (
    *(
        "Title",
        "title",
        "word",
        "Дроби",
        "हिन्दी",
        "é",
        "e\u0301",
        "1",
        "?",
        "it's",
        '"',
        "a  b",
        "a_b",
        "-",
        "(x)",
        "…",
    ),
    *("&", "&amp;", "&lt;b&gt;", "&#1;", "&#xfeff;", "&nbsp;", "\x85", ">", "*em*", "**b**", "`c  d`", "`&`", "~~s~~"),
    *(":smile:", "==m==", "a:b", "\\\n", "  \n", "\n", "{#id}", "$x$", "[^1]", "[TOC]", "https://example.com/a"),
    *("[a](b.md)", "[a](dead.md)", "[a](b.md#c 'T: t')", "[a]()", "[a](#title)", "[a](@/b.md)", "[a](é?x=1&y='2')"),
    *("[a](https://example.com/?a&b)", "[a](http://example.com)", "[a](javascript:x)", "[a](//example.com)"),
    *("![a & b](c.png)", "![](dead.png)", "![a](https://example.com/a.png)", "[![a](c.png)](b.md)", "[[b]]"),
)
BLOCKS = (
    *("{}", "{}", "# {}", "## {}", "## {}", "###### {}", "{}\n===", "> {}", "> ## {}", "- {}\n- a", "1. {}", "---"),
    *("# Title", "## title", "##", "    {}", "```\n{}\n```", "```py\n{}\n```", "- [ ] {}", "|a|\n|-|\n|{}|"),
)


def resolve(target):
    return None if "dead" in target else f"/docs/{target}"


def rendered(text, title="Title"):
    body = pipeline.render_body(text, title=title, dialect="commonmark", trust=False, resolve=resolve, translate=str)
    tree = parse_html(to_html(parse_html(body.html)))  # the tree writes an empty <li> without its end
    for element in tree.iter():
        attributes = sorted(element.items())
        element.attrib.clear()
        element.attrib.update(attributes)
    return replace(body, html=to_html(tree))


@pytest.fixture(scope="module")
def texts():
    rng = random.Random(1)
    return [
        "\n\n".join(
            rng.choice(BLOCKS).format(" ".join(rng.choices(WORDS, k=rng.randint(1, 2))))
            for _ in range(rng.randint(1, 4))
        )
        for _ in range(6000)
    ]


def test_prose_comes_out_as_the_tree_would_give_it(texts, monkeypatch):
    finish, finished = pipeline.finish_prose, []
    monkeypatch.setattr(pipeline, "finish_prose", lambda *given: finished.append(body := finish(*given)) or body)
    as_prose = list(map(rendered, texts))
    assert sum(map(bool, finished)) > 1500

    monkeypatch.setattr(pipeline, "finish_prose", lambda *given: None)
    for text, body in zip(texts, as_prose, strict=True):
        assert body == rendered(text), text


def test_the_scan_finds_the_headings_that_the_page_shows(texts):
    for text in texts:
        shown = [(heading.text, heading.id) for heading in rendered(text, "Other").headings]
        assert list(find_headings(text, "Other", ALONE)) == shown, text


@pytest.mark.parametrize("before", ["", "---\n\n", "Words.\n\n", "![](a.png)\n\n", "## One\n\n"])
def test_the_scan_leaves_out_the_heading_that_is_the_title(before):
    text = f"{before}# Title\n\n## Title"
    assert find_headings(text, "Title", ALONE) == tuple((each.text, each.id) for each in rendered(text).headings)
