"""What the map and the pages show: their words, languages, metadata and overrides."""

import gzip
import json
import random
import re
from importlib.resources import files
from urllib.parse import urldefrag

import pytest
from babel.messages.extract import extract
from babel.messages.pofile import read_po
from lxml import html
from sites import PROJECT, Folder, page, snapshot

from twinmap.load.settings import load_settings
from twinmap.load.site import load_site
from twinmap.markdown.body.records import MESSAGES
from twinmap.model.site import Options
from twinmap.outputs import Outputs
from twinmap.render.language import CATALOGUES, Language
from twinmap.render.map.pages import map_fragment

BOOK = {
    "book/_index.md": page("About light.", title="Optics", kind="textbook"),
    "book/a/_index.md": "# Rays",
    "book/a/x.md": page("# Mirrors\n\n## Content\n\n## Main\n\n### Plane", lastmod="2025-03-04"),
    "book/b.md": "# Waves",
}


def words(element):
    return " ".join(element.text_content().split())


def outputs_of(folder, **options):
    return Outputs(load_site(load_settings(str(folder.root), None), Options(**options)))


def messages_in_use():
    found = set(MESSAGES)
    for source in (PROJECT / "app" / "render").rglob("*.py"):
        with source.open("rb") as file:
            found |= {message for _, message, *_ in extract("python", file, {"gettext": None, "count": (1, 2)})}
    for source in (PROJECT / "templates").glob("*.html"):
        found |= set(re.findall(r'\b_\("([^"]+)"\)', source.read_text("utf-8")))
    return found


@pytest.mark.parametrize("code", CATALOGUES)
def test_each_catalogue_is_complete(code):
    with files("twinmap").joinpath("locales", f"{code}.po").open("rb") as file:
        catalogue = read_po(file, abort_invalid=True)
    messages = [message for message in catalogue if message.id]
    assert {message.id for message in messages} == messages_in_use()
    for message in messages:
        forms = message.string if message.pluralizable else (message.string,)
        assert len(forms) == (catalogue.num_plurals if message.pluralizable else 1)
        names = set(re.findall(r"%\(\w+\)s", str(message.id)))
        assert all(form and set(re.findall(r"%\(\w+\)s", form)) == names for form in forms), message.id


def test_plurals_numbers_and_dates_follow_the_language():
    def pages(code, number):
        return Language(code).count("%(num)s page", "%(num)s pages", number)

    assert [pages("ru", n) for n in (1, 3, 11, 21)] == ["1 страница", "3 страницы", "11 страниц", "21 страница"]
    assert [pages(code, 12345) for code in ("en", "de-AT", "de")][::2] == ["12,345 pages", "12.345 Seiten"]
    assert Language("es").date("2025-03-04") == "4 de marzo de 2025"
    assert Language("de").period("2025-03", "2025-03") == "März 2025"
    assert Language("ru").period("2019", "2021") == "2019–2021"


@pytest.mark.parametrize(
    ("code", "name", "direction", "site_map"),
    [
        ("fa", "فارسی", "rtl", "Site map"),
        ("pt_BR", "Português", "ltr", "Site map"),
        ("de-simple", "Deutsch", "ltr", "Seitenübersicht"),
        ("uz-Cyrl", "Ўзбекча", "ltr", "Site map"),
        ("xx-Arab", "xx-Arab", "rtl", "Site map"),
        ("pirate", "pirate", "ltr", "Site map"),
    ],
)
def test_any_language_keeps_its_name_and_direction(code, name, direction, site_map):
    language = Language(code)
    assert (language.name, language.direction, language.gettext("Site map")) == (name, direction, site_map)
    assert re.search("2025|۲۰۲۵", language.period("2025-01-02", "2025-03-04"))


def test_the_switcher_leads_to_the_same_page_or_else_home(site):
    built = site({"a.md": "# A", "a.ru.md": "# А", "b.de.md": "# B"}, 'languages = ["en", "ru", "de"]').build()

    def choices(path):
        return {words(a): a.get("href") for a in built.html(path).iterfind("body//a[@hreflang]")}

    assert choices("/a/") == {"Русский": "/ru/a/", "Deutsch": "/de/"}
    assert choices("/map/ru/") == {"English": "/map/", "Deutsch": "/map/de/"}


def test_a_chapter_has_its_number_outline_date_and_neighbours(site):
    chapter = site(BOOK).build().html("/book/a/x/")
    assert "Chapter 1.1" in words(chapter) and "Last updated: March 4, 2025" in words(chapter)
    assert chapter.xpath("//h1/@id") == ["mirrors"]
    assert chapter.xpath("//nav[@class='outline']//a/@href") == ["#content", "#main", "#plane"]
    assert chapter.xpath("//a[@rel='prev' or @rel='next']/@href") == ["/book/a/", "/book/b/"]
    assert len(ids := chapter.xpath("//@id")) == len(set(ids))


def test_signs_and_functions_in_a_formula_are_spaced_as_operators(site):
    formula = site({"a.md": r"$(-3 \pm 5) - \sin x$"}).build().html("/a/")
    assert formula.xpath("//mo[.='−']/@rspace") == ["0"]
    assert formula.xpath("//mo[.='±']") and formula.xpath("//mo[.='\u2061']/@lspace")


def test_pages_carry_open_graph_and_breadcrumbs_whatever_their_titles(site):
    title = '</script><!-- "a" & b'
    made = site({"s/_index.md": page(title=f"'{title}'"), "s/a.md": page("Words.", title="A")}, 'title = "Site"')
    document = made.build().html("/s/a/")
    steps = json.loads(document.findtext(".//script[@type='application/ld+json']"))["itemListElement"]
    assert [(step["position"], step["name"]) for step in steps] == [(1, "Site"), (2, title), (3, "A")]
    assert steps[-1]["item"] == "https://example.org/s/a/"
    graph = {meta.get("property"): meta.get("content") for meta in document.iterfind(".//meta[@property]")}
    assert (graph["og:title"], graph["og:description"], graph["og:url"]) == ("A", "Words.", steps[-1]["item"])


def test_a_very_deep_page_has_few_links_around_it(site):
    document = site({"d/" * 50 + "a.md": "# A"}).build().html("/" + "d/" * 50 + "a/")
    assert 5 < len(document.xpath("//a[not(ancestor::main)]")) <= 20


def test_every_link_to_a_place_on_the_map_finds_it(site):
    many = {f"р{a}/{b}/{c}.md": f"# {a}{b}{c}" for a in range(6) for b in "xy" for c in range(a + 1)}
    built = site(many, "[map]\nlinks_per_page = 20").build()
    places = 0
    for name in (name for name in snapshot(built.out) if name.endswith("index.html")):
        for href in built.html(f"/{name}").xpath("//a/@href[contains(., '#')]"):
            path, anchor = urldefrag(href)
            assert anchor in built.html(built.path(path) or f"/{name}").xpath("//@id"), href
            places += bool(path)
    assert places


def test_only_a_preview_marks_drafts(site):
    outputs = outputs_of(site({"a.md": page(title="A", draft="true"), "b.md": "# B"}), preview=True)
    marks = [outputs.get(url).render().data.count(b">Draft<") for url in ("/a/", "/b/", "/map/")]
    assert marks == [1, 0, 1]


def test_a_video_plays_from_the_site_or_in_another_hosts_player(site):
    own = page(title="A", video="{file: a.mp4, thumbnail: a.jpg}")
    other = page(title="B", video="{player: 'https://video.example/b', thumbnail: 'https://video.example/b.jpg'}")
    built = site({"a.md": own, "b.md": other, "a.mp4": b"x", "a.jpg": b"x"}).build()
    assert built.html("/a/").xpath("//video/@src | //video/@poster") == ["/a.mp4", "/a.jpg"]
    assert built.html("/b/").xpath("//main//@href | //main//@src | //@poster") == ["https://video.example/b"]


def test_the_search_index_holds_only_the_pages_of_its_map(site):
    pages = {"a.md": "# A", "a.ru.md": "# Я", "b.md": page(noindex="true"), "c.md": page(draft="true")}
    built = site(pages, 'languages = ["en", "ru"]').build()
    assert json.loads(built.text("/map/search/pages-0.json"))["data"]["hrefs"] == ["/", "/a/"]


def test_a_full_map_page_with_its_assets_is_under_30_kb(site):
    rng = random.Random(1)  # random words compress worse than prose

    def prose(length):
        return " ".join("".join(rng.choices("abcdefghiklmnoprstuvy", k=6)) for _ in range(length))

    built = site({f"{n % 9}/{prose(2)}.md": page(prose(22), title=prose(4)) for n in range(90)}).build()
    assert len(built.links("/map/")) == 100
    paths = ("/map/", "/map/twinmap.css", "/map/search.js", "/map/icon.svg")
    assert sum(len(gzip.compress(built.file(path).read_bytes())) for path in paths) < 30_000


def test_a_rebuilt_map_equals_a_fresh_one(site, tmp_path):
    folder = site({f"{a}/{b}.md": f"# {a}{b}" for a in "abc" for b in range(18)}, "[map]\nlinks_per_page = 10")
    folder.build()
    for number, edit in enumerate(({"_index.md": "# Home"}, {"b/_index.md": "# Bee"}, {"a/5.md": "# a5 again"})):
        folder.write(edit).build()
        fresh = Folder(folder.root, tmp_path / f"fresh{number}").build()
        assert snapshot(folder.out / "map") == snapshot(fresh.out / "map")


def test_the_map_can_be_a_fragment_of_another_page(site):
    outputs = outputs_of(site(BOOK))
    layout = outputs.layout("en")
    markup = map_fragment(outputs.site, outputs.frame("en"), layout, layout.pages["/map/"], {})
    style, content = html.fragments_fromstring(str(markup))
    assert (style.get("rel"), content.get("class"), words(content.find(".//h1"))) == (
        "stylesheet",
        "twinmap",
        "Site map",
    )
    assert "/book/a/x/" in content.xpath(".//a/@href") and content.find(".//main") is None


def test_an_owner_adds_a_block_and_a_stylesheet_without_copying_the_rest(site):
    base = '{% extends "twinmap/base.html" %}{% block footer %}<footer>By {{ site_title }}</footer>{% endblock %}'
    own = {"../theme/base.html": base, "../brand.css": "\ufeff.twinmap { --accent: teal }"}
    built = site(BOOK | own, 'title = "Us"\ntemplates = "theme"\nstylesheet = "brand.css"').build()
    assert [built.html(path).findtext(".//footer") for path in ("/map/", "/book/")] == ["By Us"] * 2
    assert "/book/b/" in built.on_map()
    assert built.text("/map/twinmap.css").endswith("}\n.twinmap { --accent: teal }")


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("base.html", "\n\n{% if %}", "theme/base.html:3"),
        ("base.html", "\n{{ nothing.at.all }}", "theme/base.html:2"),
        ("base.html", '{% extends "base.html" %}', "twinmap/base.html"),
        ("page.html", '\n{% include "absent.html" %}', "theme/page.html:2"),
        ("lines.html", "{% macro items(lines, level, _) %}\n{{ 1 // 0 }}{% endmacro %}", "theme/lines.html:2"),
    ],
)
def test_a_fault_in_an_owners_template_is_placed(site, name, text, said):
    assert said in site(BOOK | {f"../theme/{name}": text}, 'templates = "theme"').refusal()
