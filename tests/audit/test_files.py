"""What the audit says about the form of one file."""

import gzip

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from twinmap.commands.audit import audit as command
from twinmap.model.protocol import MAX_BYTES, MAX_URLS

A, B, C = (f"https://example.org/{name}/" for name in "abc")


def test_a_sound_sitemap_passes_as_xml_gzip_or_text(audit_file, xml):
    for content in (xml.urlset(A, B), gzip.compress(xml.urlset(A, B).encode()), f"{A}\r\n\r\n{B}"):
        outcome = audit_file(content)
        assert (outcome.status, outcome.problems, outcome.counts["urls"]) == (0, [], 2)
        assert (outcome.checks["urls"], outcome.checks["status"]) == ("pass", "skipped")


def test_every_hand_made_slip_is_explained_by_line_in_one_pass(audit_file, xml):
    outcome = audit_file(
        "<!-- made by hand -->\n"
        + xml.urlset(
            f"<url><loc>{A}\n<lastmod>2020-01-02</lastmod></url>",
            f"<url><loc>{B}</loc><changefrec>daily</changefrec></url>",
            f"<url><loc>{C}</loc><changefreq>Weekly</changefreq></url>",
            f"{A}?x=1&y=2",
            "https://www.example.org/d/",
        )
    )
    assert [(problem["line"], problem["message"], problem["hint"]) for problem in outcome.problems] == [
        (2, "a comment comes before the XML declaration", "<?xml must be the file's first characters"),
        (4, "<loc> is never closed", "add </loc>"),
        (6, "<changefrec> is not an element of this entry", "did you mean <changefreq>?"),
        (7, 'changefreq is "Weekly"', "write it in lower case: weekly"),
        (8, "a bare & starts an entity in XML", "write &amp;"),
        (
            9,
            "www is mixed with no www: https://www.example.org/d/ is not on https://example.org",
            "to crawlers these are two hosts: use one throughout",
        ),
    ]
    assert (outcome.status, outcome.counts["urls"]) == (1, 5)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (f"<url><loc>{A}</url>", "<loc> is never closed"),
        (f"<url><loc>{A}</loc>", "<url> is never closed"),
        (f"<url><loc>{A}<loc></url>", "write </loc>"),
        (f"<url><loc>{A}</Loc></url>", "closed by </Loc>"),
        (f"<url><loc>{A}</loc</url>", "has no >"),
        (f"<url><loc>{A}</loc></url></url>", "closes nothing"),
        (f"<url><loc>{A}\x0b</loc></url>", "control character"),
        (f"<url><loc>{A}?a<3</loc></url>", "bare <"),
        (f"<url><loc>{A}</loc><!-- a -- b --></url>", "cannot hold --"),
        (f"<url><loc>{A}</loc><geo:geo/></url>", "declare the prefix"),
    ],
)
def test_one_slip_is_one_problem_and_the_entries_after_it_are_read(audit_file, xml, entry, words):
    outcome = audit_file(xml.urlset(entry, B))
    assert (outcome.found, outcome.counts["urls"]) == ([("malformed", 3)], 2)
    assert words in outcome.text


@pytest.mark.parametrize("before", ["\n", " ", "Warning: oops\n"])
def test_nothing_may_come_before_the_declaration(audit_file, xml, before):
    outcome = audit_file(before + xml.urlset(A))
    assert (outcome.kinds, outcome.counts["urls"]) == (["malformed"], 1)


def test_a_truncated_file_fails(audit_file, xml):
    assert "ends before </urlset>" in audit_file(xml.urlset(A).removesuffix("</urlset>\n")).text
    assert audit_file(gzip.compress(xml.urlset(A).encode())[:-9]).kinds == ["gzip"]


def test_only_utf8_passes(audit_file, xml):
    assert audit_file(xml.urlset(A, B + "é").encode("latin-1")).found == [("encoding", 4)]
    assert audit_file(xml.urlset(A).encode("utf-16")).found == [("encoding", 1)]
    assert audit_file(xml.urlset(A).replace("UTF-8", "windows-1251")).found == [("encoding", 1)]
    assert audit_file(f"{A}\n{B}é".encode("latin-1")).found == [("encoding", 2)]


def test_a_byte_order_mark_is_only_a_warning_and_a_stylesheet_only_a_note(audit_file, xml):
    styled = xml.urlset(A).replace("?>", '?><?xml-stylesheet href="a.xsl"?>')
    for content in ("\ufeff" + A, "\ufeff" + xml.urlset(A)):
        outcome = audit_file(content)
        assert (outcome.status, outcome.kinds, outcome.counts["urls"]) == (0, ["encoding"], 1)
    outcome = audit_file(styled, "--strict")
    assert (outcome.status, "XSLT" in outcome.report["notes"][0]) == (0, True)
    assert "XSLT" not in str(audit_file(styled, "--ignore", "stylesheet").report)


def test_the_namespace_must_be_right_under_any_prefix(audit_file, xml):
    assert audit_file(xml.urlset(A, B).replace("www.sitemaps.org", "www.google.com")).kinds == ["namespace"]
    prefixed = f'<s:urlset xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9"><s:url><s:loc>{A}</s:loc></s:url>'
    assert audit_file(prefixed + "</s:urlset>").problems == []


@pytest.mark.parametrize("content", ["<!DOCTYPE html><p>Hello", "<other/>", "Some words\nand more", b"\x89PNG\0/"])
def test_another_kind_of_file_is_one_problem(audit_file, content):
    outcome = audit_file(content)
    assert (outcome.status, outcome.kinds) == (1, ["not-a-sitemap"])


def test_a_sitemap_with_no_entries_fails(audit_file, xml):
    for content in ("", xml.urlset(), xml.index(), xml.urlset("<image:image/>")):
        assert audit_file(content).kinds == ["empty"]


def test_entities_are_never_resolved(audit_file, xml, tmp_path):
    (tmp_path / "private").write_text("hidden-words")
    doctype = f'?><!DOCTYPE urlset [<!ENTITY a SYSTEM "{(tmp_path / "private").as_uri()}"><!ENTITY b "inner-words">]>'
    outcome = audit_file(xml.urlset("x&a;", "y&b;").replace("?>", doctype))
    assert ("doctype", 1) in outcome.found
    assert "-words" not in outcome.text


def test_unpacking_stops_at_the_size_limit(audit_file):
    # The damage at the end would be reported if unpacking got that far.
    packed = gzip.compress(b" " * (1 << 20)) * (MAX_BYTES // (1 << 20) + 1) + b"damage"
    assert audit_file(packed).kinds == ["too-big"]


def test_one_huge_entry_is_refused(audit_file, xml):
    assert audit_file(xml.urlset("<url>" + "<a>words</a>" * 400_000 + "</url>")).found == [("too-big", 3)]


def test_the_entry_past_the_limit_fails(audit_file, xml):
    urls = [f"{A}{number}" for number in range(MAX_URLS + 1)]
    assert audit_file(xml.urlset(*urls[:-1])).problems == []
    assert audit_file(xml.urlset(*urls)).found == [("too-many", MAX_URLS + 3)]


def test_lines_are_right_far_down_a_file(audit_file, xml):
    entry = f"<url>\n<loc>{B}</loc>\n<priority>2</priority>\n</url>"
    assert audit_file(xml.urlset(f"<url><loc>{A}</loc></url>" + "\n" * 70_000, entry)).found == [("priority", 70_006)]


@settings(max_examples=150, deadline=None, database=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(0, 620), st.integers(0, 9), st.text("<>/&\"'!-?:%[]\n\0é a", max_size=3))))
def test_a_damaged_file_always_gets_a_verdict(audit_file, xml, edits):
    link = f'<xhtml:link rel="alternate" hreflang="en" href="{B}"/>'
    text = xml.urlset(A, f"<url><loc>{B}</loc><lastmod>2020-01-02</lastmod>{link}<video:video/></url>")
    for start, length, insert in edits:
        text = text[:start] + insert + text[start + length :]
    outcome = audit_file(text)
    assert outcome.status == ("fail" in outcome.checks.values())


def test_text_output_sums_up_a_flood_and_ends_with_the_checklist(folder, xml):
    path = folder({"sitemap.xml": xml.urlset(*(f"/{number}" for number in range(25)))}) / "sitemap.xml"
    result = CliRunner().invoke(command, [str(path)])
    assert f'{path}:3: error: "/0" is not an absolute URL' in result.stdout
    assert "and 15 more" in result.stdout
    assert "FAIL  Absolute URLs" in result.stdout
    assert result.stdout.splitlines()[-1].startswith("Failed: 25 errors")


@pytest.mark.parametrize("arguments", [["no-such-file"], ["ftp://example.org/"], [".", "--base-url", "example"], []])
def test_wrong_usage_exits_with_2(arguments):
    assert CliRunner().invoke(command, arguments).exit_code == 2
