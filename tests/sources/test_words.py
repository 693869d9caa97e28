"""What a visitor sees of an element, and what the map then says of formulas, wikis and blogs."""

import pytest
from html_folders import html, linked
from indexes import indexed_headings

from twinmap.sources.html.parser import parse
from twinmap.sources.html.words import as_line, take_raw_text, visible_text

NAMES = ("lenses", "mirrors", "prisms")


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("10<sup>-3</sup> m<sup>2</sup> of H<sub>2</sub>O", "10⁻³ m² of H₂O"),
        ("2<sup>n+k</sup> on the 1<sup>st</sup>, by Acme<sup>®</sup>", "2ⁿ⁺ᵏ on the 1st, by Acme®"),
        ('A claim<a href="#n"><sup>[1]</sup></a> on <a href="#e">x<sup>2</sup></a>', "A claim on x²"),
        ("<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp>字<rt>じ</rt></ruby>を読む", "漢字を読む"),
        ("Sea<noscript>Turn scripts on</noscript>si\u00adde", "Seaside"),
        ('<a class="icon icon-home">acme</a> <span class="icon-text">Our shop</span>', "acme Our shop"),
        ('<span aria-hidden="true">Q1</span><span class="sr-only">first quarter</span> sales', "Q1 sales"),
        ("For <del>40</del><ins>25</ins> on <s>Monday</s> Tuesday", "For 25 on Tuesday"),
        ('A lens<span role="tooltip">a glass</span> bends<span class="sidenote">See Hecht.</span>', "A lens bends"),
        ('We <img alt="❤️" src="h.png"> it<img alt="A heart" src="h.png">', "We ❤️ it"),
        ("<math><mover><mi>z</mi><mo>‾</mo></mover></math>", "z\u0305"),
        ("<div>One</div><div>two<br>three</div>", "One two three"),
        (r"From $5 to $10, or US$ 3 and CA$ 4", "From $5 to $10, or US$ 3 and CA$ 4"),
        (r"Type <code>\(a^2\)</code> or <code>$x^2$</code>", r"Type \(a^2\) or $x^2$"),
        (r"Group with \( and then \) in sed", r"Group with \( and then \) in sed"),
        (r"If \(\beta_1 = \frac{a+b}{2}\) and $$y^2$$", "If β₁ = (a+b)/2 and y²"),
        ('<span class="math inline"><em>x</em><sup>2</sup></span>', "x²"),
        ("<math>\n<mfrac>\n<mi> a </mi>\n<mn>2</mn>\n</mfrac>\n</math>", "a/2"),
        ("<math><semantics><mi>y</mi><annotation>why</annotation></semantics></math>", "y"),
        ("Of <math><mfrac><mi>a</mi></mfrac></math>", "Of …"),
        ("Of <math><mfenced><mi>a</mi><mi>b</mi></mfenced></math>", "Of …"),
        (r"Of \(\unheardof{x}\)", "Of …"),
        ("<span>" * 500 + "Deep <math>" + "<mrow>" * 150, "Deep …"),
        ("<math><mi>&#1;x</mi></math> y<sup>&#1;2</sup> $z^2\x01$", "x y² z²"),
    ],
    ids=lambda text: text[:24],
)
def test_an_element_is_read_as_a_visitor_sees_it(markup, seen):
    body = parse(f"<meta charset=utf-8><body>{markup}".encode()).select_one("body")
    assert (visible_text(body), as_line(take_raw_text(body))) == (seen, seen)


@pytest.mark.parametrize(
    "formula",
    [
        r"\[x = 1\]",
        r"\(\begin{matrix}1&2\\3&4\end{matrix}\)",
        '<span class="katex"><span class="katex-html" aria-hidden="true">x2</span></span>',
        r"\(\overline{A\cup B}\)",
        '<math><mo>(</mo><mfrac linethickness="0px"><mi>n</mi><mi>k</mi></mfrac><mo>)</mo></math>',
        '<math display="block"><mi>x</mi></math>',
    ],
)
def test_a_description_ends_before_a_formula_that_one_line_would_garble(built_folder, formula):
    pages = {
        "a.html": f"<title>A</title><p>A wheel turns at a steady rate. That is {formula} in all.",
        "b.html": f"<title>B</title><p>The rate at which a wheel turns is {formula} in all.",
    }
    built = built_folder(linked(pages)).map()
    assert built.row("/a.html") == "A A wheel turns at a steady rate."
    assert built.row("/b.html") == "B The rate at which a wheel turns is…"


def test_a_title_and_a_declared_description_keep_their_formulas(built_folder):
    pages = {
        "a.html": r'<title>Slope \(\beta_1\)</title><meta name=description content="We find $x^2$ here.">',
        "b.html": "<title>E = mc2</title><h1>E = mc<sup>2</sup></h1>",
    }
    built = built_folder(linked(pages)).map()
    assert (built.row("/a.html"), built.label("/b.html")) == ("Slope β₁ We find x² here.", "E = mc²")


def test_a_heading_keeps_a_sign_that_is_part_of_its_name(built_folder):
    built = built_folder(linked({"a.html": html("A", '<h2 id="c">In C#<a href="#c">#</a></h2>')})).map()
    assert list(indexed_headings(built).values())[1] == [["In C#", "c"]]


def test_a_menus_label_holds_no_icon(built_folder):
    items = "".join(f'<li><a href="{name}.html">{name}</a>' for name in NAMES)
    menu = f'<nav><ul><li><span class="material-icons">folder</span><span>Optics</span><ul>{items}</ul></ul></nav>'
    built = built_folder(linked({f"{name}.html": html(name) + menu for name in NAMES})).map()
    assert built.parent("/prisms.html") == "Optics"


@pytest.mark.parametrize("name", ["content", "main", "comments", "navigation"])
def test_a_section_that_is_named_after_its_heading_is_a_part_of_the_text(built_folder, name):
    section = f'<section id="{name}"><h2>{name.title()}</h2><p>Warps and wefts are covered in turn.</section>'
    built = built_folder(linked({"a.html": f"<h1>Weaving</h1><p>Six evenings at the loom{section}"})).map()
    assert built.row("/a.html") == "Weaving Six evenings at the loom"
    assert list(indexed_headings(built).values())[1] == [[name.title(), name]]


@pytest.mark.parametrize(
    "body",
    [
        "<section id=comments><h2>Comments</h2><p>What a lovely picture, thank you for it.</section>",
        "<div>notes/photo.txt · Last modified: 2021/04/10 02:58 by Ann</div>",
        "<div><span>фотографии_со_сборов</span></div>",
    ],
    ids=lambda body: body[:20],
)
def test_a_page_with_no_prose_borrows_none(built_folder, body):
    page = f"<meta charset=utf-8><title>Photo</title><main><h1>Photo</h1>{body}</main>"
    assert built_folder(linked({"a.html": page})).map().row("/a.html") == "Photo 1 min read"


def test_a_wikis_pages_are_titled_by_their_headings_and_not_their_ids(built_folder):
    def wiki(name, body):
        return f"<title>{name} [School Wiki]</title><header><h1>School Wiki</h1></header><main>{body}</main>"

    pages = {f"optics/why_{name}.html": wiki(f"optics:why_{name}", f"<h1>Why {name}?</h1>") for name in NAMES}
    pages |= {"news.html": wiki("news", "<h1>School news</h1>"), "open_day.html": wiki("open_day", "<p>Soon.")}
    home = wiki("start", "<h1>Welcome</h1>" + "".join(f'<a href="{file}">Go</a>' for file in pages))
    built = built_folder(pages | {"index.html": home}).map()
    labels = [built.label(path) for path in ("/", "/optics/why_lenses.html", "/news.html", "/open_day.html")]
    assert labels == ["Welcome", "Why lenses?", "School news", "Open day"]


@pytest.mark.parametrize("heading", ["<h1>The module mod_{}</h1>", "<h2>NAME</h2><h2>SYNOPSIS</h2>", ""])
def test_a_name_in_small_letters_may_be_a_true_title(built_folder, heading):
    pages = {f"mod_{name}.html": f"<title>mod_{name}</title>{heading.format(name)}" for name in NAMES}
    assert built_folder(linked(pages)).map().label("/mod_lenses.html") == "mod_lenses"


@pytest.mark.parametrize("declares", [True, False])
def test_a_home_page_is_labelled_with_the_sites_name_and_described_by_its_tagline(built_folder, declares):
    tagline = "Notes on light: how it bends - and why."
    pages = {f"{name}.html": f"<title>{name.title()} | Optics</title>" for name in NAMES}
    home = f"<title>Optics | {tagline}</title>" + declares * f'<meta name=description content="{tagline}">'
    built = built_folder(pages | {"index.html": home + "".join(f'<a href="{file}">Go</a>' for file in pages)}).map()
    assert (built.label("/"), built.row("/")) == ("Optics", f"Optics {tagline}")


JAPANESE = "<p>この章では、道具の選び方と毎日の手入れについて、順を追って説明します。"
ENGLISH = "<p>This paragraph tells how deep each kind of seed should lie in the soil, and how often to water the bed."


@pytest.mark.parametrize(
    ("usual", "chapter", "moves"),
    [
        (JAPANESE, f"<h1>たねをまく</h1>{ENGLISH * 4}{JAPANESE}", False),
        (JAPANESE, f"<h1>Sowing seeds</h1>{ENGLISH * 2}{JAPANESE * 2}", False),
        (ENGLISH, f"<h1>Sowing seeds</h1>{JAPANESE.replace('。', '。' + JAPANESE[3:] * 3)}{ENGLISH * 3}", False),
        (JAPANESE, f"<h1>Sowing seeds</h1>{ENGLISH * 4}", True),
        (ENGLISH, f"<h1>Python</h1>{JAPANESE}", True),
    ],
    ids=range(5),
)
def test_a_page_moves_to_another_languages_map_only_as_a_whole(built_folder, usual, chapter, moves):
    pages = {f"{name}.html": f"<meta charset=utf-8>{usual}" for name in NAMES}
    pages["odd.html"] = f"<meta charset=utf-8>{chapter}"
    home = f"<meta charset=utf-8>{usual}<ul>" + "".join(f'<li><a href="{file}">1</a>' for file in pages)
    assert ("/odd.html" not in built_folder(pages | {"index.html": home}).map().on_map()) == moves


def test_an_article_keeps_its_description_when_a_later_heading_links_to_another_page(built_folder):
    text = '<article><h1>Tea</h1><p>How tea is grown and picked.</p><h2><a href="/b.html">Cups</a></h2></article>'
    built = built_folder(linked({"a.html": text, "b.html": html("Cups")})).map()
    assert "How tea is grown and picked." in built.text("/map/")
