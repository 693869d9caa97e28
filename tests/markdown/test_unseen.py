"""Hidden parts of a page. tests/laws/ tries every way to hide on whole sites; these are the edges."""

import pytest
from bodies import find, text_of, warnings_of


@pytest.mark.parametrize(
    "text",
    [
        "One {hidden} two.",
        "One `<p hidden>` two.",
        '<p aria-hidden="true">One two.</p>',
        '<p class="hidden md:block">One two.</p>',
        '<p hidden="until-found">One two.</p>',
        "<dialog open>One two.</dialog>",
        "One two.\n{: .hidden-gem}",
        "One <a hidden message> two.",
        "<style>@media print { p { display: none } }</style>\n\nOne two.\n{: .key}",
        "Open \\<!-- One\n\ntwo -->",
        "Open `<!--` One\n\ntwo -->",
    ],
)
def test_what_only_resembles_a_hidden_part_is_shown(render, text):
    assert all(word in text_of(render(text)) for word in ("One", "two"))


@pytest.mark.parametrize(
    "text",
    [
        "# One\n\n{: .hidden}\n- SECRET\n\ntwo",
        "One\n\nSECRET\n\n{hidden}\n\ntwo",
        "- One\n- SECRET\n  {hidden}\n- two",
        "One two\n\n<div hidden>\n\nSECRET",
        "One\n\n::: hidden\nSECRET\n\n::: note\nSECRET\n:::\n\nSECRET\n:::\n\ntwo",
        '<style>\n.key { display: none }\n</style>\n\nOne <b class="key">SECRET</b> two',
        "One\n\nSECRET {.hidden}\n\ntwo",
        "One\n\n<b hidden><p>SECRET</p></b>\n\ntwo",
        'One two\n\n{{< figure src="a.png" caption="SECRET" class="hidden" >}}',
        "One two &#1;<b hidden>SECRET</b>",
        "One\n\nSECRET\n{: .key}\n\ntwo\n\n<style>p.key { display: none }</style>",
        '<style>@media screen { .key { display: none } }</style>\n\nOne <b class="key">SECRET</b> two',
        "One <!-- SECRET\n\nSECRET --> two",
        "One <!-- SECRET\n- SECRET\n--> two",
        "One\n[//]: # (SECRET)\n[comment]: <> (SECRET)\ntwo",
        "One\n\n{::comment}\nSECRET\n{:/comment}\n\ntwo {::comment}SECRET{:/}",
        "One {#SECRET#}\n\n{#- SECRET -#}\n\ntwo",
    ],
)
def test_just_the_hidden_part_goes(render, text):
    assert text_of(render(text)).replace("\ufffd", "").split() == ["One", "two"]


def test_under_trust_the_page_keeps_a_hidden_part_but_its_outline_does_not(render):
    text = '## One <i hidden>x</i>\n\n## Key {.hidden}\n\n<p id="key" hidden><img src="key.png"></p>'
    body = render(text, trust=True, resolve=lambda target: None)
    assert [(heading.id, heading.text) for heading in body.headings] == [("one", "One")]
    assert [element.tag for element in find(body, "//*[@hidden or @class='hidden']")] == ["i", "h2", "p"]
    assert (warnings_of(body), body.dead) == ([("withheld-file", 5)], ())


def test_a_remark_that_is_never_closed_is_not_published(site):
    assert (
        "a.md:3: error: the text below this %% looks like a private remark" in site({"a.md": "A\n\n%%\nKey"}).refusal()
    )


def test_a_file_in_a_later_paragraph_of_a_hidden_part_is_not_published_in_python_markdown(site):
    text = '<details hidden markdown="1">\n<summary>A</summary>\n\n[Key](key.pdf)\n\n</details>\n\n<!-- [a](b) -->'
    built = site({"a.md": text, "key.pdf": "SECRET"}, 'markdown = "python-markdown"').build()
    assert not built.holds("SECRET")
