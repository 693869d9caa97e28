import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sites import page

from twinmap.model.dates import parse_date
from twinmap.sources.markdown.record import PageFile, read_records

SEEDED = settings(derandomize=True, deadline=None, max_examples=300, database=None)


def record(text, zone="UTC"):
    return read_records([PageFile(text if isinstance(text, bytes) else text.encode(), "a.md", 1)], zone)[0]


def fault(text):
    (problem,) = record(text).problems
    assert problem.severity == "error"
    assert problem.hint
    return problem


@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: Café\ndraft: true\n---\n",
        "\ufeff---\r\ntitle: Café\r\ndraft: true\r\n---\r\n",
        "---\rtitle: Café\rdraft: true\r---",
        "\n\n--- \nTITLE:   Cafe\u0301  \nDraft: YES\n---\t\n",
        "---\ntitle:\tCafé\ndraft:\xa0on\n...\n",
        "  ---\n  title: Café\n  draft: 1\n  ---\n",
        "----\ntitle: Café\npublished: 'Off'\n----\n",
        "—\ntitle: Café\npublish: no\n—\n",
        '---\ntitle: "Café"\ndraft: false\npublished: false\n---\n',
        "---\nbase: &base\n  draft: true\n<<: *base\ntitle: Café\n---\n",
        "---\ntitle: Café\ndraft:: true\n---\n",
        '+++\nTitle = "Café"\ndraft = true\n+++\n',
        '{\n  "title": "Café",\n  "draft": true\n}\n',
    ],
)
def test_a_header_means_the_same_however_it_was_saved(text):
    found = record(text)
    assert (found.label.title, found.placement.traits.switches.draft, found.problems) == ("Café", True, ())


@pytest.mark.parametrize(
    "title", ["1.10", "007", "No", "on", "12:30", "null", "~", "2025-13-45", "1e3", "0x10", "=", ".inf"]
)
def test_a_title_stays_as_typed(title):
    assert record(page(title=title)).label.title == title
    assert record(f"---\ntitle:\n  {title}\n---\n").label.title == title


def test_a_number_in_a_toml_title_stays_as_typed():
    assert record("+++\ntitle = 1.10\nweight = 1.5\n+++\n").label.title == "1.10"


def test_an_order_with_leading_zeros_is_decimal():
    assert record(page(order="010")).placement.order == 10


def test_a_quoted_value_may_run_on_without_an_indent():
    assert record('---\ndescription: "One\ntwo."\ntags: [a,\nb]\n---\n').label.description == "One two."


def test_a_line_within_quotes_is_text_even_if_it_looks_like_a_key():
    found = record('---\ntitle: "Optics,\npart: 2\ndescription: no #1"\n---\n')
    assert (found.label.title, found.problems) == ("Optics, part: 2 description: no #1", ())


def test_a_value_that_a_comment_cuts_short_is_quoted_whole():
    (problem,) = record("---\nauthor: Я\ndescription: 'Да' # fine\ntitle: Язык C #1\n---\n").problems
    assert (problem.line, problem.hint) == (4, 'put it in quotes: title: "Язык C #1"')


@pytest.mark.parametrize(
    "text",
    [
        "# Git\n\nЯ\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```\n",
        "<pre>\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n</pre>\n",
        "Summary: the results\n---\n\nText.",
        "Date: 4 March 2999\n\nCome to the party.",
        "Set this:\n\n    draft: true\n\n---\n",
        "- draft: true\n- draft: false\n",
        page("Text.\n\n---\nlayout: center\ntitle: Next slide\n---\n", title="Slides"),
        "# Links\n\nurl: the address\n\n---\n",
        "+++\n[cascade]\ndraft = true\n[params]\ndraft = false\ndate = 2999-01-01\n+++\n",
    ],
)
def test_text_that_only_looks_like_a_slip_is_none(text):
    assert record(text).problems == ()


def test_empty_values_are_absent():
    found = record(page("# A", title="", url="null", date="~", draft="", aliases="[]", permalink="false", order="''"))
    assert (
        found.label.title,
        found.placement.date,
        found.placement.order,
        found.placement.traits.url,
        found.problems,
    ) == ("A", "", None, "", ())


def test_other_generators_ways_with_dates_are_read():
    found = record(page(published="2020-01-02", date="{created: 2019-01-01, updated: 2021-01-01}"))
    assert (found.placement.traits.switches.publish, found.placement.date, found.label.lastmod) == (
        "2020-01-02",
        "2019-01-01",
        "2021-01-01",
    )


def test_a_no_break_space_after_the_heading_mark_still_makes_a_heading():
    assert record("#\xa0Lenses\n").label.title == "Lenses"


def test_the_first_key_of_several_wins():
    found = record(page(excerpt="C", summary="B", modified="2020-01-01", lastmod="2021-01-01", order=2, weight=0))
    assert (found.label.description, found.label.lastmod, found.placement.order) == ("B", "2021-01-01", 0)


def test_an_example_of_a_header_is_only_text():
    assert record("# Drafts\n\n```\n---\ndraft: true\n---\n```\n").problems == ()


def test_text_that_looks_like_a_key_is_not_a_header():
    assert record("Warning: bring goggles to the laboratory.\n").label.description.startswith("Warning: bring")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("---\ndraft: true\ntitle: Optics: a primer\n---\n", 3, 'title: "Optics: a primer"'),
        ("\n---\ntitle: A\n", 2, "never closed"),
        ("---\ntitle: A\ndraft:true\n---\n", 3, "draft: true"),
        ("---\ndraft:true\n---\n", 2, "space after the colon"),
        ("---\ntitle: [oops\n---\n", 2, "quotes"),
        ("---\ntags:\n\t- a\n---\n", 3, "tab"),
        ("---\ntitle: 'It's'\n---\n", 2, "quote"),
        ("---\ndraft: maybe\n---\n", 2, "true or false"),
        ("---\ndraft: true\ndraft: false\n---\n", 3, "twice"),
        ("---\ndraft: true\nDraft: false\n---\n", 3, "keep one"),
        ("---\ntitle: A\nupdated: 03/04/2025\n---\n", 3, "ambiguous"),
        ("---\ndate: 2025-02-30\n---\n", 2, "exists"),
        ("---\npriority: 7\n---\n", 2, "0.0 to 1.0"),
        ("---\nchangefreq: often\n---\n", 2, "weekly"),
        ("---\ntitle: 'A\norder: B'\norder: first\n---\n", 4, "number"),
        ("---\norder: first\n---\n", 2, "number"),
        ("+++\ntitle = A\n+++\n", 2, "TOML"),
        ("<!-- licence -->\n---\ndraft: true\n---\n", 3, "not at the top"),
        ("draft: true\n---\n", 1, "not at the top"),
        ("x---\ndraft: true\n---\n", 2, "not at the top"),
        ("<<<<<<< HEAD\n---\npublished: no\n---\n", 3, "not at the top"),
        ("---\ntitle: A\n---\ndraft: true\n---\n", 4, "not at the top"),
        ("---\ntitle: A\n---\ndraft: true\n\nText.", 4, "not at the top"),
        ("---draft: true\n---\n", 1, "not at the top"),
        ("draft: true\n\n# A", 1, "not at the top"),
        ("+++\n[params]\nmath = true\ndraft = true\n+++\n", 4, "under a table"),
        ("title: A\ntags:\n- a\n---\n\nText.", 1, "fence"),
        ("---\n---\ndate: 2999-01-01\n---\n", 3, "fence"),
        ("<!-- note -->\n---\ndate: 2999-01-01\n---\n", 3, "fence"),
        ("# A\n\n<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> topic\n", 3, "merge conflict"),
        ("---\n<<<<<<< HEAD\ntitle: A\n=======\ntitle: B\n>>>>>>> topic\n---\n", 2, "merge conflict"),
        ("# A\n\nГлава".encode("cp1251"), 3, "UTF-8"),
        ("# A\n".encode("utf-16"), 1, "UTF-8"),
        (b"\x89PNG\r\n\x1a\n\0\0", 1, "binary"),
    ],
)
def test_a_slip_is_named_with_its_line(text, line, words):
    problem = fault(text)
    assert problem.line == line
    assert words in f"{problem.message} {problem.hint}"


BOMB = "a0: &a0 [x, x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 20))


@pytest.mark.parametrize(
    ("header", "words"),
    [
        (f"notes: {'я' * 33_000}\n", "64 kB"),
        (BOMB, "64 kB"),
        ("a: &a [*a]\n", "64 kB"),
        (f"a: {'[' * 30_000}{']' * 30_000}\n", "nests"),
        (f"a:\n{'- ' * 30_000}x\n", "nests"),
    ],
    ids=["long", "aliases", "recursive", "brackets", "dashes"],
)
def test_a_header_past_a_limit_is_refused(header, words):
    assert words in fault(f"---\n{header}---\n").message


def test_a_toml_key_with_endless_dots_is_refused():
    assert "nests" in fault(f"+++\n{'a.' * 30_000}a = 1\n+++\n").message


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (page(darft="true"), "near-miss-key"),
        (page(title="C # sharp"), "cut-short"),
        ("# A\x0bB\n", "control-character"),
    ],
)
def test_a_likely_slip_is_a_warning(text, kind):
    assert [(p.severity, p.kind) for p in record(text).problems] == [("warning", kind)]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        *((typed, "2025-03-04") for typed in ("2025-03-04", "2025/3/4", "04.03.2025", "4.3.2025", "March 4, 2025")),
        *((typed, "2025-03-04") for typed in ("4 March 2025", "MAR 4TH 2025", "Tue, 04 Mar 2025", "4-Mar-2025")),
        ("25/03/2025", "2025-03-25"),
        ("3/25/2025", "2025-03-25"),
        ("2025-03-04 09:30", "2025-03-04T09:30:00+05:00"),
        ("2025-03-04T09:30:15.123Z", "2025-03-04T09:30:15Z"),
        ("2025-03-04 09:30:00 -0800", "2025-03-04T09:30:00-08:00"),
        ("March 4, 2025 at 9:30 pm", "2025-03-04T21:30:00+05:00"),
    ],
)
def test_every_spelling_of_a_date_is_read(typed, read):
    assert record(page(updated=typed), "Asia/Tashkent").label.lastmod == read


@SEEDED
@given(st.datetimes(), st.sampled_from(["%d.%m.{}", "{}/%m/%d", "%B %d, {}", "%d %b {}"]))
def test_any_day_comes_back_from_any_spelling(moment, spelling):
    assert parse_date(moment.strftime(spelling.format(f"{moment.year:04}")), "UTC") == moment.date().isoformat()


@SEEDED
@given(
    st.text("0123456789-/.:TZ+ ,marchp", max_size=30) | st.datetimes().map(str), st.sampled_from(["UTC", "Asia/Manila"])
)
def test_a_date_is_refused_or_valid_in_a_sitemap(typed, zone):
    import re

    found = record(page(lastmod=f'"{typed}"'), zone)
    assert found.placement.traits.broken or re.fullmatch(
        r"|\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d))?", found.label.lastmod
    )


@pytest.mark.parametrize("seed", range(30))
def test_no_mangled_header_crashes_or_publishes_a_draft(seed):
    rng = random.Random(seed)
    keys = [
        "title",
        "date",
        "order",
        "url",
        "aliases",
        "cascade",
        "build",
        "sitemap",
        "robots",
        "video",
        "kind",
        "slug",
    ]
    pieces = [
        *"[]{}:,-#&*!|>'\"%@`?\t\x01\\",
        " ",
        "\n",
        "\n  ",
        "a",
        "1",
        "null",
        "2025-01-01",
        "render: ",
        "target: ",
    ]
    for _ in range(200):
        lines = [f"{key}: {''.join(rng.choices(pieces, k=rng.randint(0, 6)))}" for key in rng.sample(keys, 3)]
        found = record("---\ndraft: true\n" + "\n".join(lines) + "\n---\n# A\n")
        assert found.placement.traits.switches.draft, lines
