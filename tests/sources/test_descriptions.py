"""Which of a built page's words become its title and its description."""

import pytest
from html_folders import linked

from twinmap.sources.html.page import read_page
from twinmap.sources.html_site.labels import Labels

GOOD = "A lens gathers the light of a distant lamp into one point."
KATEX = (
    '<span class="katex"><math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation encoding="application/x-tex">'
    'x^2</annotation></semantics></math><span class="katex-html" aria-hidden="true">x2</span></span>'
)


def labels_of(*pages, ending="html"):
    """The title and the description of each."""
    read = [
        read_page(page.encode(), f"https://example.org/{n}.{ending}", f"{n}.{ending}") for n, page in enumerate(pages)
    ]
    labels = Labels(read, None)
    return [(labels.title(page), labels.description(page, labels.title(page))) for page in read]


def description_of(body, declared=""):
    head = f'<!doctype html><title>Lenses</title><meta name=description content="{declared}">'
    return labels_of(f"{head}<main><h1>Lenses</h1>{body}</main>")[0][1]


@pytest.mark.parametrize(
    ("declared", "body", "shown"),
    [
        ("A kilometre is 103 metres.", "<p>A kilometre is 10<sup>3</sup> metres.", "A kilometre is 10³ metres."),
        ("A kilometre is 103 me…", "<p>A kilometre is 10<sup>3</sup> metres.", "A kilometre is 10³ metres."),
        ("We rode to 東京とうきょう.", "<p>We rode to <ruby>東京<rt>とうきょう</rt></ruby>.", "We rode to 東京."),
        ("It was so in 19981. A note. ↩", '<p>It was so in 1998<sup><a href="#n">1</a></sup>.', "It was so in 1998."),
        ("Aims The area is x2x^2x2 here.", f"<h2>Aims</h2><p>The area is {KATEX} here.", "The area is x² here."),
        ("Squares grow. Take x2x^2x2 now.", f"<p>Squares grow.<p>Take {KATEX} now.", "Squares grow. Take x² now."),
        ("It is &lt;em&gt;small&lt;/em&gt; &amp;amp; neat.", "", "It is small & neat."),
        ("It&amp;#39;s the &lt;em&gt; tag.", "", "It's the <em> tag."),
        ("Bent glass", "<p class=tagline>Bent <em>glass</em><p>Of 10<sup>3</sup> kinds, or more.", "Bent glass"),
        ("A kilometre is far.", "<p>A kilometre is 10<sup>3</sup> metres.", "A kilometre is far."),
    ],
)
def test_a_declared_description_gives_way_only_if_it_garbles_the_text(declared, body, shown):
    assert description_of(body, declared) == shown


@pytest.mark.parametrize(
    ("title", "heading", "shown"),
    [
        ("Why 103 is round", "Why 10<sup>3</sup> is round", "Why 10³ is round"),
        ("Of 10-3", 'Of 10<sup>−3</sup><a class="headerlink" href="#a">link</a>', "Of 10⁻³"),
        ("東京とうきょうの歴史", "<ruby>東京<rt>とうきょう</rt></ruby>の歴史", "東京の歴史"),
        ("rocket_launch Start", '<span class="material-icons">rocket_launch</span> Start', "Start"),
        ("Area x2x^2x2 (part 1)", f"Area {KATEX}", "Area x² (part 1)"),
        ("Standard powers", "a<sup>n</sup>", "Standard powers"),
        ("", 'Reference<div class="groups"><a href="sparse.html">Sparse algebra</a></div>', "Reference"),
    ],
)
def test_a_title_reads_as_its_heading_is_shown(title, heading, shown):
    assert labels_of(f"<title>{title}</title><h1>{heading}</h1>")[0][0] == shown


def test_mathml_may_have_a_prefix_in_xhtml():
    names = 'xmlns="http://www.w3.org/1999/xhtml" xmlns:m="http://www.w3.org/1998/Math/MathML"'
    square = "<m:math><m:msup><m:mi>x</m:mi><m:mn>2</m:mn></m:msup></m:math>"
    page = f"<html {names}><body><p>The area is {square} in all.</p></body></html>"
    assert labels_of(page, ending="xhtml")[0][1] == "The area is x² in all."


@pytest.mark.parametrize("tag", ["p", "div"])
@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("Press the <button>Start</button> button now.", "Press the Start button now."),
        ("Press <input type=button value=Start> to begin.", "Press Start to begin."),
        ("<button>Start</button> sets it swinging.", "Start sets it swinging."),
        ("Tick the box <input type=checkbox> when done.", "Tick the box when done."),
        ("It gathers light<button>Copy</button> well. <button>Share</button>", "It gathers light well."),
        (
            "Margins<label class=margin-toggle>⊕</label><input><span class=marginnote>Hm.</span> help us.",
            "Margins help us.",
        ),
    ],
)
def test_a_control_does_not_break_its_sentence(tag, markup, shown):
    assert description_of(f"<{tag}>{markup}</{tag}>") == shown


@pytest.mark.parametrize(
    "junk",
    [
        '<p>"The sum of wisdom is in no one language"<p>— Ezra Pound, in a letter to a friend',
        "<p>«Свет есть тень Бога, как говорили встарь». — Платон",
        "<p class=epigraph>Let there be light, and there was light.",
        "<p>It is written:<pre>f(x)</pre><p>where f is the focal length of the lens.",
        "<p>It has:<p>- with two faces, a convex one and a flat one",
        "<p><b>Important:</b> This page may change without notice.",
        "<p>Hinweis: Diese Seite ist noch nicht fertig.",
        "<p>注意：このページは書きかけです。",
        "<p>See also the page on mirrors.",
        "<div>Inheritance diagram for Optics::Lens&lt; Glass, Air &gt; and others:</div>",
        "<p><b>(1) How do I clean a lens?</b>",
        "<h2>WARNING</h2><p>Never look at the sun through one of these.<h2>Overview</h2>",
        "<p><code>lens -f focus -d diameter [ -c coating ] -n number of faces</code>",
        "<p>Original authors Ann Lee and Bo Chan",
    ],
    ids=lambda junk: junk[:30],
)
def test_what_does_not_describe_a_page_is_passed_over(junk):
    assert description_of(f"{junk}<p>{GOOD}") == GOOD


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("<p>Open a window with figure. For example,<pre>figure</pre>", "Open a window with figure."),
        ("<p>A lens is made by the call<pre>lens()</pre>", "A lens is made by the call…"),
        (r"<p>The power of a thin lens is<p>\[1/f\]", "The power of a thin lens is…"),
        (
            "<p>A version for each element of the ternary operator ?:",
            "A version for each element of the ternary operator ?:",
        ),
        ("<p>Lenses bend light.<p>Some spread it.", "Lenses bend light. Some spread it."),
        ("<p>Lenses bend light.<h2>Prices</h2><p>Ask at the desk.", "Lenses bend light."),
        ("<dl><dt>power<dd>It is unused.<dt>focus<dd>Where the rays meet.</dl>", ""),
        ("<ul><li>Thin lenses<li>The others are thicker than those.</ul>", ""),
        ("<pre>LENS(5)\n\n<b>NAME</b>\n   Lenses - bent\n   glass\n\nSYNOPSIS</pre>", "Bent glass"),
        ("<ol><li>Hecht, E. Optics, the fifth edition.<li>Born, M. Principles of Optics.</ol>", ""),
        (f"<p>{GOOD} It is described in<p>Hecht, Optics", GOOD),
        ("<p>optics::Lenses — bent glass, of any kind.", "Bent glass, of any kind."),
        ("<dl><dt>lens()<dd>Makes a thin lens.</dl>", "Makes a thin lens."),
        ("<p>optics is a package for lenses.", "optics is a package for lenses."),
        ("<p>Summary: Lenses bend light.", "Lenses bend light."),
        ("<p>Lenses: how they bend light.", "Lenses: how they bend light."),
        ('<p>"Lens" comes from the word for "lentil".', '"Lens" comes from the word for "lentil".'),
        ("<p>A <my-term>lens</my-term> bends light.", "A lens bends light."),
        ("<p>本書 (第2.100版) (2023-02-04 11:59:01 UTC, 1.2.3-4) は" + "レンズを説明します。" * 8, None),
    ],
    ids=lambda text: str(text)[:30],
)
def test_a_description_is_one_whole_thought(body, shown):
    assert description_of(body) == (body[3:] if shown is None else shown)


def test_a_manual_page_is_described_by_its_name_line():
    top = "<div id=header><h1>lens(5)</h1><h2>NAME</h2>\n<div><p>lens - Bent glass</div></div>"
    assert labels_of(f"<title>lens(5)</title>{top}<div id=content><p>{GOOD}</div>") == [("lens(5)", "Bent glass")]


@pytest.mark.parametrize(("heading", "is_kept"), [("Part {}", False), ("Lenses", True)])
def test_a_paragraph_that_several_pages_share_describes_only_versions_of_one(built_folder, heading, is_kept):
    pages = {f"v{n}.html": f"<title>V{n}</title><h1>{heading.format(n)}</h1><p>{GOOD}" for n in range(4)}
    pages |= {f"{n}.html": f"<h1>Other {n}</h1><p>This is page {n} of the rest." for n in range(20)}
    assert (GOOD in built_folder(linked(pages)).map().row("/v0.html")) == is_kept
