"""Clashes, aliases, redirects and canonical addresses."""

import pytest
from sites import page

STATIC, HTML = 'static = "static"', 'url_style = "html"'


def target(built, path):
    return built.html(path).xpath("string(//meta[@http-equiv='refresh']/@content)").removeprefix("0; url=")


@pytest.mark.parametrize(
    ("alias", "files", "settings"),
    [
        ("/demo/", {"../static/demo/index.html": "mine"}, STATIC),
        ("/cv.pdf", {"../static/cv.pdf": "mine"}, STATIC),
        ("/cv.pdf/old/", {"b.md": "[CV](cv.pdf)", "cv.pdf": "mine"}, ""),
        ("/b.html", {"b.md": ""}, HTML),
        ("/b.html/old/", {"b.md": ""}, HTML),
        ("[/old.html, /old.html/]", {}, ""),
        ("/" + "x" * 256, {}, ""),
    ],
)
def test_an_alias_that_no_built_folder_could_hold_is_dropped_with_a_warning(site, alias, files, settings):
    said = site({"a.md": page(aliases=alias), **files}, settings).build().said
    assert "a.md: warning" in said and "is dropped" in said


@pytest.mark.parametrize(
    ("files", "settings", "words"),
    [
        ({"a.md": "", "b.md": page(url="/a.html/b/")}, HTML, ["a.md", "b.md"]),
        ({"a.md": "", "b.md": page(url="/a/index.html/b/")}, "", ["a.md", "b.md"]),
        ({"a.md": "", "../static/a.html": ""}, f"{STATIC}\n{HTML}", ["a.md", "static/a.html"]),
        ({"a.md": page(url="/x/y/"), "../static/x": ""}, STATIC, ["a.md", "static/x"]),
        ({"a.md": "", "../static/sitemap-articles-01.xml": ""}, STATIC, ["static/sitemap", "generates"]),
        ({"404.md": page(url="/map/")}, "", ["404.md", "generates"]),
        ({"a.md": page(slug="я" * 128)}, "", ["a.md", "255 bytes"]),
        ({"a.md": page(redirect_to="https://")}, "", ["a.md", "not a web address"]),
        ({"a.md": page(canonical="b.md")}, "", ["a.md:2", "not a web address"]),
        ({"a.md": page(canonical="www.other.example/a/")}, "", ["a.md:2", "https://"]),
    ],
)
def test_an_address_that_cannot_be_published_names_its_source(site, files, settings, words):
    said = site(files, settings).refusal()
    assert all(word in said for word in words), said


def test_the_owner_may_publish_a_sitemap_under_a_name_that_we_never_use(site):
    built = site({"a.md": "", "../static/sitemap-news.xml": "mine"}, STATIC).build()
    assert built.text("/sitemap-news.xml") == "mine"


def test_a_static_404_page_replaces_the_one_from_markdown(site):
    built = site({"a.md": "", "404.md": "", "../static/404.html": "mine"}, f"{STATIC}\n{HTML}").build()
    assert built.text("/404.html") == "mine"


def test_the_404_page_describes_no_folder(site):
    assert site({"404.md": "# Lost", "404/a.md": ""}).build().listed == {"/404/a/"}


@pytest.mark.parametrize(
    "typed",
    [
        "https://faß.example/learn/я/",
        "HTTPS://XN--FA-HIA.example:443/learn/%d1%8f",
        "//faß.example/learn/я/",
        "/learn/я/",
        "/я/#top",
        "./",
        "true",
    ],
)
def test_a_page_that_is_its_own_canonical_is_listed_however_that_is_spelt(site, typed):
    folder = site({"я.md": page(canonical=f"'{typed}'")}, base_url="https://xn--fa-hia.example/learn")
    assert folder.build().listed == {"/я/"}


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("../c/", "https://example.org/learn/s/c/"),
        ("/c/", "https://example.org/learn/c/"),
        ("//other.example/c", "https://other.example/c"),
        ("https://faß.example/я", "https://xn--fa-hia.example/%D1%8F"),
    ],
)
def test_a_canonical_elsewhere_is_given_in_full(site, typed, address):
    built = site({"s/b.md": page(canonical=typed)}, base_url="https://example.org/learn").build()
    assert built.html("/s/b/").xpath("//link[@rel='canonical']/@href") == [address]


def test_a_redirect_keeps_its_fragment_through_a_chain(site):
    built = site({"a.md": "", "b.md": page(redirect_to="/c/#part"), "c.md": page(redirect_to="a.md")}).build()
    assert target(built, "/b/") == "https://example.org/a/#part"


def test_a_redirect_to_an_unknown_address_is_made_with_a_warning(site):
    built = site({"a.md": "", "b.md": page(redirect_to="/learn/tags/")}, base_url="https://example.org/learn").build()
    assert target(built, "/b/") == "https://example.org/learn/tags/"
    assert "b.md: warning: the redirect" in built.said


@pytest.mark.parametrize("name", ["!", "!.."])
def test_a_folder_whose_slug_is_nothing_or_dots_keeps_its_name(site, name):
    files = {f"{name}/_index.md": page(slug="s"), f"{name}/a.md": "![A](a.png)", f"{name}/a.png": "picture"}
    built = site(files | {"b.md": page(slug=f"'{name}/b'")}, 'slugs = "ascii"').build()
    assert built.listed == {"/s/", f"/{name}/a/", f"/{name}/b/"}
    assert built.text(f"/{name}/a.png") == "picture"


def test_other_hosts_are_given_in_punycode(site):
    settings = '[sitemap]\nextra = ["https://faß.example/я.xml"]'
    built = site({"a.md": "![A](https://faß.example/a.png) ![B](HTTPS://b.example/b.png)"}, settings).build()
    images = [loc.text for loc in built.entries["/a/"].iterfind("{*}image/{*}loc")]
    assert images == ["https://xn--fa-hia.example/a.png", "https://b.example/b.png"]
    assert "Sitemap: https://xn--fa-hia.example/%D1%8F.xml" in built.text("/robots.txt")


def test_a_permalink_that_is_a_query_gives_way_to_the_files_path(site):
    built = site({"flood.md": page(permalink="/?p=12")}).build()
    assert built.listed == {"/flood/"} and "flood.md:2: warning" in built.said
