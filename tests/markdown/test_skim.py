"""What scanning learns from a body: its heading, its description and the files that it uses."""

import pytest

from twinmap.markdown.summary.skim import skim
from twinmap.model.text.plaintext import clean_line, shorten

PROSE = "A lens bends light towards its focus, where parallel rays meet."


def read(body, title=""):
    return skim(body, heading=True, description=True, title=title)


@pytest.mark.parametrize(
    ("body", "heading"),
    [
        ("# F# `basics` { #basics }", "F# basics"),
        ("Lenses\n======", "Lenses"),
        ('<h1 align="center">Salt &amp; <b>light</b></h1>', "Salt & light"),
        ("<!-- # Old -->\n\n[![ci](b.svg)](x)\n\nimport A from 'a';\n\n## New", "New"),
        ("# GET /users/{id}", "GET /users/{id}"),
        ("# Waves {{< badge new >}}", "Waves"),
        ("# Why $E = mc^2$", "Why E = mc²"),
        ("# Cafe\u0301\x07", "Café"),
        ("[:octicons-code-24:][source]{: .link }\n\n# Keys", "Keys"),
        ('<h1 align="center">Project</h1>\n\n## Hooks', "Hooks"),
        ('<h1 align="center">Project</h1>\n\nIt is fast.\n\n## Install', "Project"),
        ("# Waves {/* #waves */}", "Waves"),
        ("# The `#!html <b>` tag", "The <b> tag"),
        ("Some words first.\n\n# Late", ""),
        ("```\n# comment\n```", ""),
    ],
)
def test_the_opening_heading_is_plain_text(body, heading):
    assert read(body).heading == heading


@pytest.mark.parametrize(
    "opener",
    [
        "# Title",
        "The kit gives you the following:\n\n### Lenses",
        "<!-- moved in spring, and not to be shown to anyone at all. -->",
        "![badge](https://img.example/b.svg)",
        "```\nThis is code, although it reads just like a sentence does.\n```",
        "import Tabs from '@theme/Tabs';",
        "{{< banner >}}",
        "{{< callout >}}\nThis feature is experimental, and may go away later.\n{{< /callout >}}",
        "{% include header.html %}",
        "{{#include other.md}}",
        "{* ../src/a.py hl[1] *}",
        "[TOC]",
        "!!! note\n\n    Bring goggles to the laboratory on the first day.",
        "/// tip\n\nBring goggles to the laboratory on the first day.\n\n///",
        ":::tip\nBring goggles to the laboratory on the first day.\n:::",
        "> [!NOTE]\n> Bring goggles to the laboratory on the first day.",
        "| a | b |\n|---|---|\n| c | d |",
        "[English](en.md) | [Русский](ru.md)",
        "See [mirrors](m.md).",
        "This page was translated by a machine and may hold mistakes.",
        "by Ibn al-Haytham, with additions from his many later readers",
        "$$\n\\int_0^1 f\n$$",
        "The integral $\\int_a^q f$ cannot be written on one line of text.",
        "Ask {{< param name >}} for the key to the laboratory on the first day.",
        "All about lenses.",
    ],
)
def test_a_description_starts_at_the_first_real_prose(opener):
    assert read(f"{opener}\n\n{PROSE}\n", title="All about lenses").description == PROSE


@pytest.mark.parametrize(
    ("body", "description"),
    [
        ("It bends **light**[^1] to\nits [focus](b.md).\n\n[^1]: Note.", "It bends light to its focus."),
        ("Welcome!\n\nThis course is about light.", "Welcome! This course is about light."),
        ("You will need:\n\n- a lens\n- a candle", "You will need: a lens, a candle."),
        ("You must install:\n\n1. Git\n1. Go {{< version >}}", "You must install: Git…"),
        ("The simplest program looks like this:\n\n    x\n\nCopy it.", "The simplest program looks like this."),
        ("光是一种\n电磁波。\n\n它沿直线传播。", "光是一种电磁波。它沿直线传播。"),
        ("The area is $\\pi r^2$, for $5-$10 a metre.", "The area is πr², for $5-$10 a metre."),
        ("Use `{{ x }}` and `<b>` in a template.", "Use {{ x }} and <b> in a template."),
        ("> A small tool for drawing rays.", "A small tool for drawing rays."),
    ],
)
def test_a_description_reads_as_plain_sentences(body, description):
    assert read(body).description == description


@pytest.mark.parametrize("heading", ["", "# Two  lenses\n\n", "# A *lens* & more\n\n", "## Lenses\n\n"])
@pytest.mark.parametrize(
    "inner", ["**bends**\n`all`", "`*` and `#!py x`", "[bends](a.md)", "is ==it== :smile:", "a > b"]
)
def test_the_quick_reading_of_a_plain_opening_agrees_with_the_full_one(heading, inner):
    body = f"{heading}A lens {inner} light towards its focus, where parallel rays meet.\n\nMore."
    assert read(body) == read(f"<!-- not plain -->\n\n{body}")


def test_reading_time_is_given_only_without_a_description():
    assert read("- word\n" * 600).minutes == 3
    assert read("- 光学入门\n" * 300).minutes == 3
    assert read(PROSE).minutes == 0


def test_what_is_not_wanted_is_not_read():
    found = skim(f"# Title\n\n{PROSE}", heading=False, description=False)
    assert (found.heading, found.description, found.minutes) == ("", "", 0)


def test_each_image_and_possible_file_is_found_once():
    found = read(
        "![a](a.png) ![a](a.png) ![b][b] ![[c.png|100]] ![d](data:image/png;base64,AA) <IMG alt='a > b' SRC=e.png>\n"
        "[f](f.pdf#page=2) [[g.pdf]] [[Page]] [h](h.md#x) [i](i/) [j](#j) [k](https://k.example/k.pdf)\n"
        '<video src="l.mp4" poster="m&amp;n.jpg"></video> <img srcset="o.png 1x, p.png 2x">\n\n'
        '{{< figure src="q.png" >}}\n\n!!! note\n\n    ![r](r.png)\n\n[b]: https://b.example/b.png\n'
    )
    assert found.images == ("a.png", "https://b.example/b.png", "[[c.png]]", "e.png", "q.png", "r.png")
    assert found.links == ("f.pdf#page=2", "[[g.pdf]]", "l.mp4", "m&n.jpg", "o.png", "p.png")


@pytest.mark.parametrize(
    "wrap",
    [
        "`%s`",
        "```\n%s\n```",
        "Text.\n\n    %s",
        "- item\n\n    ```\n    %s\n    ```",
        "!!! note\n\n        %s",
        "<!--\n\n%s\n\n-->",
        "Text <!-- %s --> text",
        "<!-- never closed\n\n%s",
        "<script>\n'%s'\n</script>",
        "{%% comment %%}\n\n%s\n\n{%% endcomment %%}",
        "{{< highlight md >}}\n%s\n{{< /highlight >}}",
    ],
)
def test_a_file_named_only_in_code_or_a_comment_is_not_found(wrap):
    found = read(wrap % '![a](a.png) [b](b c.pdf) <img src="d.png"> ![[e.png]] {{< figure src="f.png" >}}')
    assert found.images + found.links + found.markdown_images + found.markdown_links == ()


def test_what_only_python_markdown_links_to_is_kept_apart():
    found = read("<div markdown>\n![a](a.png)\n</div>\n\n[b](my notes.pdf) ![c](c.png)")
    assert (found.images, found.links) == (("c.png",), ())
    assert (found.markdown_images, found.markdown_links) == (("a.png",), ("my%20notes.pdf",))


def test_plain_cleans_characters_and_leaves_markup():
    assert clean_line(" <b>cafe\u0301</b>\x00 \t*x*\n\uffff ") == "<b>café</b> *x*"


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("Short enough", "Short enough"),
        ("Light travels fast. It also bends in glass.", "Light travels fast."),
        ("Use a lens, e.g. Fresnel's, to gather the light", "Use a lens, e.g. Fresnel's…"),
        ("光是一种电磁波并且沿直线传播。" + "字" * 30, "光是一种电磁波并且沿直线传播。"),
        ("字" * 40, "字" * 29 + "…"),
    ],
)
def test_shorten_cuts_at_a_sentence_or_a_word(text, short):
    assert shorten(text, 30) == short
