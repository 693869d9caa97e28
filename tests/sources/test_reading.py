"""What the map says of built pages: titles, descriptions, languages and dates."""

import shutil

import pytest
from html_folders import BASE, html, linked
from indexes import indexed_headings
from sites import Folder, snapshot

NAMES = ("Alpha", "Beta", "Gamma")


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


@pytest.mark.parametrize("pattern", ["{} | Acme Docs", "Acme: {}", "{} — Guide — Acme 1.0", "{} (Acme 17)", "Acme"])
def test_what_the_whole_site_repeats_is_dropped_from_titles(built_folder, pattern):
    pages = {f"{n}.html": html(n).replace(f"<title>{n}", f"<title>{pattern.format(n)}") for n in NAMES}
    built = built_folder(linked(pages)).map()
    assert [built.label(f"/{name}.html") for name in NAMES] == list(NAMES)


@pytest.mark.parametrize("title", ["Acme", "Acme :: Own words", "Untitled Document", "Alpha - Acme"])
@pytest.mark.parametrize(
    "heading",
    ["<h1>Acme</h1><h2>{}</h2>", "<h1>Acme</h1><h1>{}</h1><h2>A part</h2>", "<div class=title>{}</div><h2>A part</h2>"],
)
def test_a_title_that_is_not_the_pages_own_gives_way_to_its_heading(built_folder, title, heading):
    pages = {f"{n}.html": f"<title>{n} - Acme</title>{heading.format(n)}" for n in (*NAMES, "Delta")}
    built = built_folder(linked(pages | {"a.html": f"<title>{title}</title>{heading.format('Own words')}"})).map()
    assert [built.label("/a.html"), built.label("/Alpha.html")] == ["Own words", "Alpha"]


def test_what_one_part_of_a_site_puts_before_its_titles_is_dropped(built_folder):
    pages = {f"{n}.html": html(n).replace(f"<title>{n}", f"<title>Extras: {n} class") for n in NAMES}
    built = built_folder(linked(pages | {f"{n}.html": html(f"Page {n}") for n in range(5)})).map()
    assert built.label("/Beta.html") == "Beta class"


def test_a_title_that_a_hundred_pages_share_gives_way_to_the_files_name(built_folder):
    pages = {f"part{n}.html": html(f"Page {n}" if n % 3 else "Listing") for n in range(300)}
    assert built_folder(linked(pages)).map().label("/part3.html") == "Part3"


def test_a_description_is_the_pages_own_and_never_the_themes(built_folder):
    theme = "<div>Small, fast and sure. Choose any three of them today.</div><p class=note>Mind this note, please.</p>"
    pages = {f"{n}.html": html(n, head=meta("description", "The Acme site.")) for n in NAMES}
    pages["own.html"] = html("Own", head=meta("description", "Its own words."))
    pages["echo.html"] = html("Echo", head=meta("description", "Echo"))
    built = built_folder({name: text.replace("<main>", theme) for name, text in linked(pages).items()}).map()
    assert built.row("/own.html") == "Own Its own words."
    for name, path in (("Beta", "/Beta.html"), ("Echo", "/echo.html")):
        assert built.row(path) == f"{name} All that a reader should know of {name}, in a few words."


PROSE = "The bees left the hive and hung in the plum tree all day."


@pytest.mark.parametrize(
    "body",
    [
        "<p>Posted on May 30, 2021 by Ann<p>{}",
        "<p>Written on 3rd June 2021.<p>{}",
        "<p>Ann Lee, Copyright 2021. All rights reserved.<p>{}",
        "<p class=title>On bees and on their many ways</p><p>This book is free; you may redistribute it freely.<p>{}",
        "<table><tr><th>Description:<td>{}<tr><th>Status:<td>Stable</table><p>This part has no settings of its own.",
        "<p>{}<h2>Options</h2><table><tr><th>Description:<td>The size of the hive, in frames.</table>",
        "<div class=sidebar><p>Words that stand beside the text.</div><p>{}",
        "<div id=toc><ul>" + "<li><a href=#a>A part</a>" * 200 + "</ul></div><p>{}",
        "<div>template&lt;class T&gt; class Hive : public Box</div><p>{}",
        "<p>{} <a href=#more>More...</a>",
        "<font><p>{}<ul><li><a href=#a>A part</a></ul></font>",
        "<table><td><h2>Bees</h2><p>{}</table><p>Write to me if a link on this page is broken, and I will mend it.",
    ],
    ids=lambda body: body[:20],
)
def test_a_description_is_the_first_prose_and_nothing_around_it(built_folder, body):
    row = built_folder(linked({"a.html": f"<title>Bees</title>{body.format(PROSE)}"})).map().row("/a.html")
    assert row == f"Bees {PROSE}"


def test_a_short_paragraph_that_the_next_repeats_is_said_once(built_folder):
    built = built_folder(
        linked({"a.html": "<title>Bees</title><p>Bees make honey.<p>Bees make honey. They sting."})
    ).map()
    assert built.row("/a.html") == "Bees Bees make honey. They sting."


def test_a_page_is_read_in_its_declared_encoding_and_its_text_stays_text(built_folder):
    old = html("Дроби &lt;b&gt; &amp;amp;").replace("utf-8", "windows-1251").encode("cp1251")
    assert built_folder(linked({"a.html": old})).map().label("/a.html") == "Дроби <b> &amp;"


@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", b""), ("utf-8", b"\xff"), ("cp1252", b"")])
def test_a_page_that_declares_no_encoding_is_utf8_or_else_western(built_folder, encoding, ending):
    data = html("Café").replace('<meta charset="utf-8">', "").encode(encoding) + ending
    assert built_folder(linked({"a.html": data})).map().label("/a.html") == "Café"


def test_what_a_template_holds_is_no_part_of_the_page(built_folder):
    template = '<template><meta name="robots" content="noindex"><a href="private.html">P</a></template>'
    built = built_folder(linked({"a.html": html("A", template)}) | {"private.html": html("Private")}).map()
    assert "/a.html" in built.listed
    assert "/private.html" not in built.listed


@pytest.mark.parametrize("wrapper", ["div", "aside"])
def test_headings_and_images_are_those_of_the_main_text(built_folder, wrapper):
    body = (
        '<section id="opened"><h2>Opens</h2><h3>Follows</h3></section><div id="late"><h2>Holds <a id="held"></a></h2>'
        '<time><img src="menu.png"></time>'
        '<h2>Second</h2></div><nav><h2 id="menu">Menu</h2><img src="menu.png"></nav><img src="own.png">'
    )
    around = f'<h2 id="top">Theme</h2><img src="logo.png"><{wrapper}><main>'
    images = dict.fromkeys(("menu.png", "own.png", "logo.png"), b"")
    built = built_folder(linked({"a.html": html("A", body).replace("<main>", around)}) | images).map()
    assert list(indexed_headings(built).values())[1] == [["Opens", "opened"], ["Holds", "held"]]
    assert built.entries["/a.html"].xpath(".//*[local-name()='image']/*/text()") == [f"{BASE}/own.png"]


def test_translations_are_paired_by_hreflang(built_folder):
    pair = (
        f'<link rel=alternate hreflang=en href="{BASE}/tea.html"><link rel=alternate hreflang=ru href="/ru/chai.html">'
    )
    pages = {"tea.html": html("Tea", head=pair, lang="en-US"), "ru/chai.html": html("Чай", head=pair, lang="ru")}
    built = built_folder(linked(pages | {"ru/index.html": html("Главная", lang="ru")})).map()
    assert built.alternates("/tea.html") == {"en": "/tea.html", "ru": "/ru/chai.html", "x-default": "/tea.html"}
    assert [list(built.on_map(start)) for start in ("/map/", "/map/ru/")] == [
        ["/", "/tea.html"],
        ["/ru/", "/ru/chai.html"],
    ]


def test_a_site_that_declares_no_language_has_that_of_its_script(built_folder):
    built = built_folder(
        {"index.html": "<meta charset=utf-8><title>Дроби</title><p>Как складывать дроби в Python."}
    ).map()
    assert built.html("/map/").get("lang") == "ru"


def test_one_translated_folder_does_not_set_the_language_of_pages_that_declare_none(built_folder):
    pages = {f"{name}.html": html(name, lang="") for name in (*NAMES, "de/mehr")}
    built = built_folder(linked(pages | {"de/index.html": html("Start", lang="de")}, lang="")).map()
    assert built.html("/map/").get("lang") == "en"
    assert list(built.on_map("/map/de/")) == ["/de/", "/de/mehr.html"]


def test_pages_that_declare_no_language_have_that_of_their_home_page(built_folder):
    built = built_folder(linked({f"{name}.html": html(name, lang="") for name in NAMES}, lang="de")).map()
    assert built.html("/map/").get("lang") == "de"
    assert len(built.on_map()) == 4


def test_the_map_is_in_the_language_that_the_home_page_redirects_to(built_folder):
    pages = {"da/index.html": html("Hjem", lang="da"), "fr/index.html": html("Accueil", lang="fr", links=["../da/"])}
    built = built_folder(pages | {"index.html": '<meta http-equiv=refresh content="0; url=fr/">'}).map()
    assert (built.html("/map/").get("lang"), list(built.on_map())) == ("fr", ["/fr/"])


@pytest.mark.parametrize("home", ["index.en.html", "Default.htm"])
def test_a_home_page_may_have_another_name_that_servers_know(built_folder, home):
    built = built_folder({home: html("Home", links=["a.html"]), "a.html": html("A"), "b.html": html("B")}).map()
    assert list(built.on_map()) == [f"/{home}", "/a.html"]
    assert set(built.entries) == {f"/{home}", "/a.html", "/map/"}


def test_a_pages_own_date_counts_unless_it_is_the_builds_or_only_its_first(built_folder):
    def dated(modified, published="2001-01-01"):
        return meta("article:modified_time", modified) + meta("article:published_time", published)

    pages = {f"{name}.html": html(name, head=dated("2025-05-05T10:00:00Z")) for name in NAMES}
    pages |= {"own.html": html("Own", head=dated("2020-02-02")), "new.html": html("New", head=dated("2001-01-01"))}
    built = built_folder(linked(pages)).map()
    assert {path: built.lastmod(path) for path in built.listed if built.lastmod(path)} == {"/own.html": "2020-02-02"}


def test_new_text_is_a_change_and_a_new_footer_is_not(built_folder):
    def pages(footer, more=""):
        return {name: text + f"<footer>{footer}</footer>" for name, text in linked({"a.html": html("A", more)}).items()}

    folder = built_folder(pages("Monday"))
    folder.map()
    shutil.rmtree(folder.out)
    built = folder.write(pages("Tuesday", "<p>More.")).map()
    assert [path for path in built.entries if built.lastmod(path)] == ["/a.html"]


def test_another_folder_of_the_same_site_is_no_change(built_folder):
    folder = built_folder(linked({"a.html": html("A")}))
    folder.map()
    folder.out = folder.root / "other"
    built = folder.write(linked({"a.html": html("Other"), "b.html": html("B")})).map()
    assert not any(map(built.lastmod, built.entries))


def test_html_that_git_tracks_has_its_commits_date(built_folder):
    folder = built_folder(linked({"a.html": html("A")}))
    Folder(folder.root, folder.out).commit("2020-01-01")
    assert folder.map().lastmod("/a.html") == "2020-01-01T12:00:00Z"


def test_the_dates_seen_of_a_markdown_source_still_count(built_folder):
    folder = built_folder({"../content/a.md": "# Alpha"})
    ours = Folder(folder.root, folder.root / "ours")
    ours.build("--base-url", BASE)
    seen = ours.write({"a.md": "# Alpha\n\nEdited."}).build("--base-url", BASE).lastmod("/a/")
    assert seen and folder.write(linked({"a/index.html": html("Alpha")})).map().lastmod("/a/") == seen


FRAME = """<!doctype html><html lang=en><title>Our map</title><link rel=canonical href=x>
<link rel=stylesheet href="{up}a.css">
<script>var base = "{up}";</script><header><a href="{up}n1.html">ACME</a></header>
<main><h1>Our map</h1>{place}</main>"""


@pytest.mark.parametrize(("file", "up"), [("map/index.html", "../"), ("map.html", "./")])
@pytest.mark.parametrize("place", ["<p> [twinmap]\n</p>", '<div id="twinmap">Loading</div>'])
def test_the_map_fills_the_owners_page_and_further_pages_copy_it(built_folder, file, up, place):
    pages = linked({f"n{number}.html": html(f"Note {number}") for number in range(150)})
    folder = built_folder(pages | {file: FRAME.format(up=up, place=place)})
    built = folder.map(base_url=f"{BASE}/docs")
    assert set(built.on_map()) >= {f"/{name}" for name in pages if name != "index.html"}
    further = [f"/map/{path.parent.name}/" for path in folder.out.glob("map/*/index.html")]
    assert further
    for path in further:
        copy = built.html(path)
        assert copy.xpath("//header/a/@href | //head/link[@rel='stylesheet']/@href") == ["/docs/a.css", "/docs/n1.html"]
        assert copy.xpath("//link[@rel='canonical']/@href") == [f"{BASE}/docs{path}"]
        assert 'base = "/docs/"' in built.text(path) and copy.findtext(".//title") != "Our map"
    own = built.html(f"/{file}")
    assert (len(own.xpath("//h1")), own.findtext(".//title"), len(own.xpath("//*[@id='twinmap']"))) == (1, "Our map", 1)
    first = snapshot(folder.out)
    assert snapshot(folder.map(base_url=f"{BASE}/docs").out) == first
    folder.write({"../twinmap.toml": '[map]\npath = "/other/"'}).map(base_url=f"{BASE}/docs")
    assert (folder.out / file).exists()


@pytest.mark.parametrize(("file", "up"), [("map/index.html", ".."), ("map.html", ".")])
def test_a_copy_changes_only_the_addresses_in_a_themes_scripts_and_styles(built_folder, file, up):
    kept = """key = scope.pathname + "." + name, "1.2".split("."), part === "..", path.startsWith("../"), dot = ".";"""
    moved = f"""scope = new URL("{up}", location); var base_url = '{up}'; fetch("{up}/find.json?v=1");"""
    style = f"""li::after {{ content: "." }} p {{ background: url({up}/a.png), url("data:,a/b"), url(#c) }}"""
    own = f"""<title>Map</title><style>{style}</style><script>{kept}{moved}</script>
        <script type="application/json">{{"base": "{up}", "separator": "."}}</script><p>[twinmap]"""
    folder = built_folder(linked({f"n{number}.html": html(f"Note {number}") for number in range(150)}) | {file: own})
    folder.map(base_url=f"{BASE}/docs")
    copy = next(folder.out.glob("map/*/index.html")).read_text()
    assert (
        kept + """scope = new URL("/docs/.", location); var base_url = '/docs/.'; fetch("/docs/find.json?v=1");"""
        in copy
    )
    assert style.replace(f"{up}/a.png", "/docs/a.png") in copy
    assert '{"base": "/docs/.", "separator": "."}' in copy


def test_a_template_in_the_owners_page_is_no_part_of_it(built_folder):
    template = '<template><h1>x</h1><p>[twinmap]</p><link rel="canonical" href="/x"></template>'
    pages = linked({"a.html": html("A")}) | {"map/index.html": f"<title>Map</title><main>{template}<p>[twinmap]</main>"}
    built = built_folder(pages).map()
    assert template in built.text("/map/")
    assert len(built.html("/map/").xpath("//main/div[@id='twinmap']//h1")) == 1


@pytest.mark.parametrize("start", ["<?php echo $a->b; ?>", "<?= $a ?>", "<font>" * 520 + "<script>go()</script>"])
def test_an_owners_page_that_would_be_garbled_is_left_as_it_is(built_folder, start):
    own = f'<title>Map</title>{start}<div id="twinmap"></div>'
    folder = built_folder(linked({"a.html": html("A")}) | {"map/index.html": own})
    assert "the map cannot be put into this page" in folder.refusal()
    assert (folder.out / "map/index.html").read_text() == own
