import os
import re
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sites import page

from twinmap.model.settings import Settings
from twinmap.model.urls import BadAddress, encode, own_url

SEEDED = settings(derandomize=True, deadline=None, max_examples=300, database=None)
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and any character in a name")


def order(built):
    return [path for path in built.on_map() if path != "/"]


def test_a_title_comes_from_the_header_the_heading_or_the_file_name(site):
    built = site({"a.md": page("# No", title="Yes"), "b.md": "# F# `basics` { #b }", "02-light_waves.md": ""}).build()
    assert [built.label(path) for path in ("/a/", "/b/", "/02-light_waves/")] == ["Yes", "F# basics", "Light waves"]


def test_a_site_without_a_title_is_called_after_its_host(site):
    assert site({"a.md": ""}).build().label("/") == "example.org"


def test_a_link_is_followed_by_its_description_or_by_facts(site):
    built = site(
        {"a.md": "# A\n\n![x](https://x.example/x.svg)\n\nA lens bends **light**.", "b.md": "```\nx\n```"}
    ).build()
    assert "A lens bends light." in built.row("/a/")
    assert "1 min read" in built.row("/b/")


def test_order_is_by_weight_then_date_then_natural_name(site):
    built = site(
        {
            "book/_index.md": page(kind="textbook"),
            "book/1.10.md": page(date="2024-01-01"),
            "book/1.9.md": page(date="2020-01-01"),
            "book/preface.md": page(sidebar_position=0),
            "news/a.md": page(date="2020-01-01"),
            "news/b.md": page(date="2024-01-01T10:00:00+02:00"),
            "x10.md": "",
            "x2.md": page(date="2020-01-01"),
        }
    ).build()
    expected = ["book", "book/preface", "book/1.9", "book/1.10", "news", "news/b", "news/a", "x2", "x10"]
    assert order(built) == [f"/{name}/" for name in expected]


def test_chapters_are_numbered_through_a_textbook(site):
    files = {"b/_index.md": page(kind="Textbook"), "b/x/_index.md": "# X", "b/x/y.md": "# Y", "b/z.md": "# Z"}
    built = site(files | {"b/x/draft.md": page(draft=True)}).build()
    assert [re.findall(r"[\d.]+|[XYZ]", built.row(path))[:2] for path in ("/b/x/y/", "/b/z/")] == [
        ["1.1", "Y"],
        ["2", "Z"],
    ]


def test_a_folder_without_an_index_file_has_a_listing_unless_only_maps_are_built(site):
    folder = site({"maths/sets/union.md": "# Union"})
    built = folder.build()
    assert built.listed == {"/maths/", "/maths/sets/", "/maths/sets/union/"}
    assert [path for path, _ in built.links("/maths/")] == ["/maths/sets/", "/maths/sets/union/"]
    assert folder.build("--maps-only").listed == {"/maths/sets/union/"}


def test_a_file_beside_a_folder_of_its_name_describes_it(site):
    built = site({"waves.md": "# All waves", "waves/sound.md": "# Sound"}).build()
    assert (order(built), built.label("/waves/")) == (["/waves/", "/waves/sound/"], "All waves")


def test_the_first_index_name_wins(site):
    built = site({"s/README.md": "# SPARE", "s/index.md": "# Kept"}).build()
    assert (built.label("/s/"), built.holds("SPARE")) == ("Kept", False)
    assert "README.md" in built.said


def test_an_index_name_may_have_either_ending(site):
    assert site({"s/home.markdown": ""}, 'index_names = ["home.markdown"]').build().listed == {"/s/"}


@needs_posix
def test_any_file_name_is_encoded_once(site):
    names = ["salt & light", "c#", "why?", "100%", "a%20b", "o'zbek", 'say "a"', "größe", "a<b>"]
    built = site({f"{name}.md": "" for name in names} | {"cafe\u0301.MD": ""}).build()
    assert built.listed == {f"/{name}/" for name in (*names, "caf\u00e9")}
    assert all(built.file(path).is_file() for path in built.listed)
    assert all(re.fullmatch(r"[\w:/%.-]+", entry[0].text, re.ASCII) for entry in built.entries.values())


@pytest.mark.parametrize(
    ("setting", "listed"),
    [
        ("", {"/My Notes/", "/My Notes/Größe 2/", "/My Notes/Own/", "/abc/"}),
        ('slugs = "lower"', {"/my-notes/", "/my-notes/größe-2/", "/my-notes/own/", "/abc/"}),
        ('slugs = "ascii"', {"/my-notes/", "/my-notes/grosse-2/", "/my-notes/own/", "/abc/"}),
        ('url_style = "html"', {"/My Notes/", "/My Notes/Größe 2.html", "/My Notes/Own.html", "/abc/"}),
    ],
)
def test_addresses_follow_the_settings(site, setting, listed):
    files = {"My Notes/Größe 2.md": "", "My Notes/b.md": page(slug="Own"), "My Notes/c.md": page(permalink="/a%62c")}
    assert site(files, setting).build().listed == listed


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"waves.md": "", "waves/index.md": ""}, ["waves.md", "waves/index.md"]),
        ({"a.md": "", "b.md": page(url="/a/index.html")}, ["a.md", "b.md"]),
        ({"map.md": ""}, ["map.md", "/map/"]),
        ({"a.md": page(url="/sitemap-articles.xml")}, ["a.md", "generates"]),
        ({"a.md": page(url="/../escaped/")}, ["a.md", "leaves the site"]),
        ({"a.md": page(url="/%2e%2e/escaped/")}, ["a.md", "leaves the site"]),
        ({"a.md": page(slug="../../escaped")}, ["a.md", "leaves the site"]),
        ({"a.md": page(url="https://other.example/a/")}, ["a.md", "leaves the site"]),
        ({"a.md": page(url="/" + "я/" * 400)}, ["a.md", "2,047"]),
        ({"a/" * 66 + "a.md": ""}, ["64"]),
        ({"a.md": "x" * (10 * 1024 * 1024 + 1)}, ["a.md", "10 MB"]),
        ({"a.md": "![A](a.svg)", "a.svg": "<svg"}, ["a.svg", "well-formed"]),
        ({}, ["content", "no pages"]),
        ({"a.md": page(draft=True)}, ["a.md", "draft"]),
    ],
)
def test_a_site_that_cannot_be_published_says_why_and_writes_nothing(site, files, words):
    folder = site(files)
    said = folder.refusal()
    assert all(word in said for word in words), said
    assert not folder.out.exists()


@SEEDED
@given(st.text(st.sampled_from([*"/\\.%2eE5cC: a?#é\0"]), max_size=12) | st.text(max_size=12))
def test_a_typed_address_is_refused_or_stays_in_the_site(typed):
    try:
        url = own_url(Settings(), "/", typed)
    except BadAddress:
        return
    assert os.path.normpath(f"/out{url}") == f"/out{url}".rstrip("/")
    assert unquote(encode(url)) == url


@pytest.mark.parametrize(
    "header",
    [
        {"draft": "true"},
        {"published": "false"},
        {"date": "2999-01-01"},
        {"publishDate": "1 May 2999"},
        {"cascade": "\n  build:\n    render: never"},
    ],
)
def test_an_unpublished_section_leaves_no_trace(site, header):
    files = {"plans/_index.md": page("# SECRET", **header), "plans/deep/live.md": "# SECRET", "plans/a.pdf": "SECRET"}
    built = site(
        files | {"open.md": "# Open\n\nSee [the file](plans/a.pdf) and [the page](plans/deep/live.md)."}
    ).build()
    assert built.listed == {"/open/"}
    assert not built.holds("SECRET")


@pytest.mark.parametrize("header", [{"expiryDate": "2020-01-01"}, {"build": "{render: never}"}, {"headless": "true"}])
def test_a_section_whose_own_page_is_withheld_is_only_a_heading(site, header):
    built = site({"old/_index.md": page("# SECRET", **header), "old/a.md": "# A"}).build()
    assert (built.listed, built.holds("SECRET")) == ({"/old/a/"}, False)


def test_a_pages_own_value_beats_a_cascade(site):
    files = {
        "s/_index.md": page(cascade="{build: {render: never}}"),
        "s/a.md": page(build="{render: always}"),
        "s/b.md": "",
    }
    assert site(files).build().listed == {"/s/a/"}


def test_now_decides_what_is_scheduled(site):
    folder = site({"a.md": page(date="2999-01-02"), "b.md": page(expiryDate="2999-01-02")})
    assert folder.build("--now", "2999-01-01").listed == {"/b/"}
    assert folder.build("--now", "2999-01-03").listed == {"/a/"}


def test_noindex_passes_down_and_such_pages_are_only_served(site):
    built = site({"s/_index.md": page(robots="NOINDEX, follow"), "s/a.md": "", "404.md": "# Lost", "b.md": ""}).build()
    assert (built.listed, order(built)) == ({"/b/"}, ["/b/"])
    assert all(
        built.html(path).xpath("//meta[@name='robots']/@content") == ["noindex"] for path in ("/s/a/", "/404.html")
    )
    assert "Lost" in built.text("/404.html")
    assert "/map/" in built.html("/404.html").xpath("//main//a/@href")


def test_a_copy_is_on_the_map_but_not_in_the_sitemap(site):
    files = {"a.md": page(canonical="https://other.example/a"), "b.md": page(canonical="https://example.org/b/")}
    built = site(files | {"c.md": page(sitemap="{disable: true}")}).build()
    assert (built.listed, order(built)) == ({"/b/"}, ["/a/", "/b/", "/c/"])
    assert built.html("/a/").xpath("//link[@rel='canonical']/@href") == ["https://other.example/a"]


def test_excluded_and_hidden_names_are_never_read(site):
    broken = "---\nSECRET"
    names = [".a.md", "_b.md", "_c/d.md", "node_modules/e.md", "env/f.md", "tmp/g.md", "h.tmp.md", "old/i.md"]
    files = dict.fromkeys(names, broken) | {"env/pyvenv.cfg": "", "a.md": ""}
    assert site(files, 'exclude = ["tmp/", "*.tmp.md", "content/old"]').build().listed == {"/a/"}


def test_aliases_and_moved_pages_redirect(site):
    files = {
        "new.md": page(aliases="[/old/, /taken/]"),
        "moved.md": page("SECRET", redirect_to="/old/"),
        "taken.md": "",
    }
    built = site(files).build()
    assert built.listed == set(order(built)) == {"/new/", "/taken/"}
    for path in ("/old/", "/moved/"):
        assert built.html(path).xpath("//meta[@http-equiv='refresh']/@content") == ["0; url=https://example.org/new/"]
    assert "/taken/ is dropped" in built.said
    assert not built.holds("SECRET")


def test_only_linked_files_are_published(site):
    text = "![A](lens.png) [b](page.html) [c](../twinmap.toml) <!-- [d](notes.pdf) --> `[d](notes.pdf)`"
    files = {"a/index.md": text, "a/lens.png": "picture", "a/notes.pdf": "SECRET", "a/page.html": "SECRET"}
    built = site(files | {"twinmap.toml": "SECRET", "d.md": page("[x](x.pdf)", draft=True), "x.pdf": "SECRET"}).build()
    assert (built.text("/a/lens.png"), built.holds("SECRET")) == ("picture", False)


def test_a_linked_svg_loses_its_scripts(site):
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"><script>alert(2)</script>'
        '<a href=" java&#9;script:alert(3)"><circle r="1"/></a>'
        '<set attributeName="href" to="javascript:alert(4)"/></svg>'
    )
    published = site({"a.md": "![A](a.svg)", "a.svg": svg}).build().text("/a.svg")
    assert "alert" not in published
    assert "<circle" in published


def test_an_svg_that_names_the_standard_dtd_is_published_as_it_is(site):
    doctype = '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd"'
    svg = f'{doctype} [<!ENTITY ns "http://www.w3.org/2000/svg">]>\n<svg xmlns="&ns;"><circle r="1"/></svg>'
    assert site({"a.md": "![A](a.svg)", "a.svg": svg}).build().text("/a.svg") == svg


def test_the_static_folder_is_published_as_it_is(site):
    files = {"a.md": "", "../static/_redirects": "r", "../static/.well-known/x": "w", "../static/.env": "SECRET"}
    built = site(files, 'static = "static"').build()
    assert (built.text("/_redirects"), built.text("/.well-known/x"), built.holds("SECRET")) == ("r", "w", False)


@needs_posix
def test_symbolic_links_are_followed_only_within_the_site(site):
    folder = site({"a.md": "[x](data.txt)", "../../private.md": "SECRET", "../more/b.md": "", "_c.md": "SECRET"})
    links = {"leak.md": "../../private.md", "loop": ".", "gone.md": "nothing", "c.md": "_c.md", "more": "../more"}
    for name, target in (links | {"data.txt": "../twinmap.toml"}).items():
        (folder.root / "content" / name).symlink_to(target)
    built = folder.build()
    assert built.listed == {"/a/", "/more/", "/more/b/"}
    assert not built.holds("SECRET") and not built.holds("base_url")
    assert all(name in built.said for name in ("leak.md", "gone.md", "loop"))


def test_users_text_stays_text(site):
    title = "<script>alert(1)</script> & {{ 7*7 }}"
    built = site({"a.md": page("{{ 6*7 }} <img src=x onerror=alert(3)>", title=f"'{title}'")}).build()
    assert built.label("/a/") == title
    assert built.html("/a/").xpath("string(//h1)").strip() == title
    assert not built.html("/a/").xpath("//script[not(@src or @type='application/ld+json')] | //*[@onerror]")
    assert "{{ 6*7 }}" in built.text("/a/")
