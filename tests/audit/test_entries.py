"""What the audit says about URLs, values, extensions and language links."""

import pytest

from twinmap.model.protocol import hreflang

A, B, C = (f"https://example.org/{name}/" for name in "abc")
VIDEO = (
    f"<video:video><video:thumbnail_loc>{B}t.jpg</video:thumbnail_loc><video:title>Title</video:title>"
    f"<video:description>Words</video:description><video:content_loc>{B}v.mp4</video:content_loc>"
    "<video:duration>60</video:duration></video:video>"
)
IMAGE = "<image:image><image:loc>https://cdn.example.net/a.png</image:loc></image:image>"


def entry(url, inner="", **languages):
    links = "".join(f'<xhtml:link rel="alternate" hreflang="{code}" href="{to}"/>' for code, to in languages.items())
    return f"<url><loc>{url}</loc>{inner}{links}</url>"


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("/relative/", "bad-url"),
        ("", "bad-url"),
        ("https://example.org:port/", "bad-url"),
        ("https://example.org/a b", "bad-url"),
        ("https://example.org/оптика/", "bad-url"),
        ("https://example.org/100%", "bad-url"),
        ("https://example.org/page#part", "bad-url"),
        ("http://example.org/c/", "other-host"),
        ("https://example.org.example.net/", "other-host"),
        (A, "duplicate"),
        ("https://EXAMPLE.org:443/x/../%61/", "duplicate"),
        (C + "x" * 2048, "long-url"),
    ],
)
def test_a_faulty_url_fails_on_its_line(audit_file, xml, url, kind):
    outcome = audit_file(xml.urlset(A, B, url))
    assert (outcome.status, outcome.found) == (1, [(kind, 5)])


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (entry(A + "x" * 1024), "long-url"),
        (entry(A + "?sort=price"), "not-content"),
        (entry(A, "<lastmod>2999-01-01</lastmod>"), "lastmod"),
        (entry(A, IMAGE.replace("</image:image>", "<image:title>A</image:title></image:image>")), "image"),
    ],
)
def test_what_crawlers_put_up_with_is_a_warning(audit_file, xml, content, kind):
    outcome = audit_file(xml.urlset(content))
    assert (outcome.status, outcome.found) == (0, [(kind, 3)])


def test_a_url_must_lie_below_the_sitemaps_folder(audit_file, xml):
    assert audit_file(xml.urlset(A, B), "--base-url", A).found == [("out-of-scope", 4)]


def test_the_odd_host_is_blamed_even_when_it_comes_first(audit_file, xml):
    assert audit_file(xml.urlset("https://www.example.org/", A, B)).found == [("other-host", 3)]


@pytest.mark.parametrize(
    "inner",
    [
        "<lastmod>2020-01-02</lastmod><changefreq> daily </changefreq><priority>1.0</priority>" + IMAGE + VIDEO,
        "<lastmod>2020-01-02T03:04:05.678+05:00</lastmod>",
        '<other xmlns="https://example.org/extension"/>',
    ],
)
def test_valid_values_pass(audit_file, xml, inner):
    assert audit_file(xml.urlset(entry(A + "%D0%B0?a=1&amp;b=2", inner))).problems == []


@pytest.mark.parametrize(
    ("inner", "kind"),
    [
        ("<lastmod>2020-02-30</lastmod>", "lastmod"),
        ("<lastmod>2020-01</lastmod>", "lastmod"),
        ("<lastmod>2020-01-02T03:04:05</lastmod>", "lastmod"),
        ("<lastmod>2020-01-02T03:04Z</lastmod>", "lastmod"),
        ("<changefreq>often</changefreq>", "changefreq"),
        ("<priority>1.1</priority>", "priority"),
        ("<priority>0,5</priority>", "priority"),
        ("<priority>nan</priority>", "priority"),
        ("<priority>1</priority><lastmod>2020-01-02</lastmod>", "order"),
        (IMAGE + "<priority>1</priority>", "order"),
        (f"<loc>{B}</loc>", "element"),
        ("<image:image/>", "image"),
        (IMAGE.replace("https://cdn.example.net", ""), "image"),
        pytest.param(IMAGE * 1001, "too-many", id="1001 images"),
        (VIDEO.replace("Title", "x" * 101), "video"),
        (VIDEO.replace("Words", ""), "video"),
        (VIDEO.replace(">60<", ">28801<"), "video"),
        (VIDEO.replace(f"{B}v.mp4", A), "video"),
        (VIDEO.replace("content_loc", "tag"), "video"),
        ("<news:news/>", "news"),
        ('<link xmlns="https://www.w3.org/1999/xhtml"/>', "namespace"),
    ],
)
def test_an_invalid_value_fails_on_its_line(audit_file, xml, inner, kind):
    outcome = audit_file(xml.urlset(entry(A, inner)))
    assert (outcome.status, set(outcome.found)) == (1, {(kind, 3)})


def test_an_index_entry_needs_a_loc(audit_file, xml):
    outcome = audit_file(xml.index(f"<sitemap>{A}sitemap.xml</sitemap>"))
    assert (outcome.status, outcome.found) == (1, [("bad-url", 3)])


def test_one_lastmod_on_every_page_warns_without_failing(audit_file, xml):
    dated = [entry(url, "<lastmod>2020-01-02</lastmod>") for url in (A, B, C)]
    outcome = audit_file(xml.urlset(*dated))
    assert (outcome.status, outcome.kinds) == (0, ["same-lastmod"])
    assert audit_file(xml.urlset(*dated).replace("2020", "2021", 1)).problems == []


def test_reciprocal_language_links_pass_in_any_order_and_case(audit_file, xml):
    first, second = {"en": A, "de-ch": B, "x-default": A}, {"x-default": A, "de-CH": B, "en": A}
    assert audit_file(xml.urlset(entry(A, **first), entry(B, **second))).problems == []


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ({"en": A, "de": B}, {}, "does not link back"),
        ({"de": B}, {"en": A}, "leave out the page itself"),
        ({"en": A, "de": B}, {"en": A, "fr": B}, "different language links"),
        ({"en-UK": A}, {}, "do not accept"),
        ({"pt_BR": A}, {}, "write pt-BR"),
        ({"en": A, "EN": B}, {}, "two URLs"),
        ({"en": "/a/"}, {}, "not an absolute URL"),
    ],
)
def test_faulty_language_links_fail(audit_file, xml, first, second, words):
    outcome = audit_file(xml.urlset(entry(A, **first), entry(B, **second)))
    assert outcome.checks["hreflang"] == "fail"
    assert words in outcome.text


def test_an_unlisted_translation_fails_only_when_every_sitemap_was_read(audit, audit_file, folder, xml):
    sitemap = xml.urlset(entry(A, en=A, de=B))
    assert audit_file(sitemap).checks["hreflang"] == "pass"
    assert audit(folder({"sitemap.xml": sitemap, "a/index.html": ""})).checks["hreflang"] == "fail"


def test_language_codes_get_their_canonical_spelling_or_none():
    spellings = {"pt_BR": "pt-BR", "zh-cn": "zh-CN", "uz-latn": "uz-Latn", "zh-hant-tw": "zh-Hant-TW", "EN": "en"}
    assert {code: hreflang(code) for code in spellings} == spellings
    assert [hreflang(code) for code in ("pcm", "es-419", "en-UK", "jp", "en-Abcd", "", "en\n")] == [None] * 7


@pytest.mark.parametrize(("entries", "found"), [(1000, []), (1200, [("too-many", 1003)])])
def test_a_news_sitemap_holds_a_thousand_entries(audit_file, xml, entries, found):
    parts = {"name": "Post", "language": "en", "publication_date": "2020-01-02", "title": "News"}
    news = "".join(f"<news:{name}>{value}</news:{name}>" for name, value in parts.items())
    urls = (f"<url><loc>https://example.org/{n}</loc><news:news>{news}</news:news></url>" for n in range(entries))
    assert audit_file(xml.urlset(*urls)).found == found
