"""A line that is meant to hide a page hides it, though it is not spelled as ours."""

import pytest
from sites import page

from twinmap.model.records import FOREVER, Switches
from twinmap.sources.markdown.record import PageFile, read_records


def record(text):
    return read_records([PageFile(text.encode(), "a.md", 1)], "UTC")[0]


DRAFTS = [
    *("darft: true", "drafts: yes", "draf: true", "drаft: true", "isDraft: true", "is_published: false"),
    *("status: draft", "Status: 'Work in progress'", "state: unpublished", "status: [draft]", "post_status: pending"),
    *("private: true", "hidden: true", "public: false", "visibility: members", "dg-publish: false", "password: x"),
]


@pytest.mark.parametrize("line", DRAFTS)
def test_a_lookalike_makes_a_draft_and_gives_the_line_to_type(line):
    found = record(f"---\ndraft: false\n{line}\n---\n")
    ((severity, number, hint),) = [(problem.severity, problem.line, problem.hint) for problem in found.problems]
    assert (found.placement.traits.switches.draft, severity, number) == (True, "warning", 3)
    assert hint.startswith("write draft: ")
    assert record(f"---\ntitle: a: b\n{line}\n---\n").placement.traits.switches.draft


@pytest.mark.parametrize(
    ("line", "switches"),
    [
        ("publishDat: 2999-01-01", Switches(publish="2999-01-01")),
        ("pubishDat: 2999-01-01", Switches(publish="2999-01-01")),
        ("published_at: 2999-01-01", Switches(publish="2999-01-01")),
        ("date: 2999-01-01\ndte: 2001-01-01", Switches(publish="2999-01-01")),
        ("expireDate: 2001-01-01", Switches(expiry="2001-01-01")),
        ("noidex: true", Switches(noindex=True)),
        ("robot: noindex", Switches(noindex=True)),
        ("sitmap: false", Switches(sitemap=False)),
    ],
)
def test_a_mistyped_key_hides_as_much_as_the_right_one(line, switches):
    assert record(f"---\n{line}\n---\n").placement.traits.switches == switches


@pytest.mark.parametrize(
    "line",
    [
        *("craft: true", "drift: true", "status: new", "status: pending", "state: Texas", "publisher: No", "drafts: 3"),
        *("darft: false", "private: false", "hide: [toc]", "sidebar: {hidden: true}", "visibility: public"),
        *("data: 2999-01-01", "password: false", "casade: {title: x}"),
    ],
)
def test_real_words_and_values_that_hide_nothing_publish(line):
    traits = record(f"---\n{line}\n---\n").placement.traits
    assert (traits.switches, traits.cascades, traits.broken) == (Switches(), (), False)


@pytest.mark.parametrize(
    "text",
    [
        "# A\n\ndraft: true\n\nText.",
        "# A\n\n\n\nauthor: Someone\nDraft: Yes\n",
        "A\n===\n\npublished: false\n",
        "<!-- a licence -->\n\n# A\n\nstatus: draft\n",
        page("# A\n\nisDraft = true\n", title="A"),
        "Title: A\nStatus: draft\n\nText.",
        page(author="\n  name: Someone\n  draft: true"),
    ],
)
def test_a_hiding_line_that_is_out_of_place_is_an_error_that_hides(text):
    found = record(text)
    assert ([problem.severity for problem in found.problems], found.placement.traits.may_hide_until) == (
        ["error"],
        FOREVER,
    )


@pytest.mark.parametrize(
    "text",
    ["# A\n\nStatus: Draft\n", "# A\n\npassword: x\n", "# A\n\nWrite this:\ndraft: true\n", "# A\n\n    draft: true\n"],
)
def test_a_label_or_an_example_under_the_heading_is_text(text):
    assert record(text).problems == ()


def test_a_date_under_the_heading_holds_the_page_back():
    assert record("# A\n\ndate: 2999-01-01\n").placement.traits.switches.publish == "2999-01-01"


@pytest.mark.parametrize("key", ["date", "publishDate"])
def test_a_home_pages_date_holds_back_only_that_page_and_says_so(site, key):
    built = site({"_index.md": page("SECRET", **{key: "2999-01-01"}), "a.md": "# A"}).build()
    assert (built.listed, built.holds("SECRET"), "content/_index.md: warning" in built.said) == ({"/a/"}, False, True)
