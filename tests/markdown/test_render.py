"""What a reader gets from a body, in either dialect."""

import re
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import pytest
from bodies import find, rendered, text_of

from twinmap.markdown.anchors import anchor
from twinmap.markdown.body.links import locate
from twinmap.markdown.body.records import MESSAGES, Heading, Reference


def test_the_opening_heading_gives_way_to_the_title(render):
    body = render("<!-- x -->\n\n# Title {#top}\n\n# Second\n\n## Second\n\n## Größe *x* { #size .wide }")
    assert body.title_id == "top"
    assert body.headings == (
        Heading(2, "second", "Second"),
        Heading(2, "second-1", "Second"),
        Heading(2, "size", "Größe x"),
    )
    assert {"top", "second", "second-1", "size"} <= body.anchors
    assert "Title" not in body.html
    assert not find(body, "//h1")


def test_a_lower_opening_heading_goes_only_if_it_is_the_title(render):
    assert render("## Title").html == ""
    assert text_of(render("## Other")) == "Other"


def test_anchors_are_readable_in_any_script():
    names = ["What's new?", "Глава 1", "光 学", "हिन्दी", "?"]
    assert [anchor(name) for name in names] == ["whats-new", "глава-1", "光-学", "हिन्दी", "section"]


def test_links_written_for_mkdocs_ids_still_work(render):
    body = render("x\n\n## Café - menu\n\n## Глава\n\n## A\n\n## A", dialect="python-markdown")
    assert {"café---menu", "cafe-menu", "глава", "_1", "a-1", "a_1"} <= set(find(body, "//@id"))


@pytest.mark.parametrize(
    "source",
    [
        "> [!WARNING]\n> Hot.",
        "!!! warning\n\n    Hot.",
        "/// warning\nHot.\n///",
        "- x\n\n    !!! warning\n        Hot.",
    ],
)
def test_every_callout_syntax_gives_one_translated_markup(render, source):
    body = render(source, translate=lambda word: f"<{word}>" if word in MESSAGES else None)
    assert find(body, "//div[@class='callout callout-warning']/p/text()") == ["<Warning>", "Hot."]
    assert find(body, "//p[@class='callout-title']/text()") == ["<Warning>"]


@pytest.mark.parametrize("source", ["> [!tip]- My *own*\n> Text.", '??? tip "My *own*"\n    Text.'])
def test_a_folded_callout_keeps_its_own_title(render, source):
    body = render(source)
    assert find(body, "string(//details[@class='callout callout-tip'][not(@open)]/summary)") == "My own"
    assert find(body, "//details/p/text()") == ["Text."]


@pytest.mark.parametrize("source", ['=== "A"\n    a\n\n=== "B"\n    b', "/// tab | A\na\n///\n\n/// tab | B\nb\n///"])
def test_tabs_are_labelled_blocks(render, source):
    assert find(render(source), "div[@class='tab']/p/text()") == ["A", "a", "B", "b"]


def test_footnotes_link_there_and_back(render):
    body = render("[^b]: Second.\n\nx[^a] y[^b] z[^a]\n\n[^a]: First.", resolve=lambda _: None)
    assert [note.strip() for note in find(body, "section/ol/li/p/text()")] == ["First.", "Second."]
    assert sorted(find(body, "//a/@href")) == ["#fn:1", "#fn:1", "#fn:2", "#fnref2:1", "#fnref:1", "#fnref:2"]
    assert {href[1:] for href in find(body, "//a/@href")} == body.anchors
    assert not body.dead


@pytest.mark.parametrize("trust", [False, True])
def test_tables_tasks_definitions_and_code_need_no_inline_style(render, trust):
    body = render("| a |\n|--:|\n| 1 |\n\n- [x] done\n\nTerm\n:   Sense\n\n```python\nif a < 1: b\n```", trust=trust)
    assert find(body, "div[@tabindex='0']/table//td/@class") == ["align-right"]
    assert find(body, "//li[@class='task']//input[@checked][@disabled]/@aria-label") == ["Done"]
    assert find(body, "normalize-space(//dd)") == "Sense"
    assert find(body, "pre[@tabindex='0']//span[@class='k']/text()") == ["if"]
    assert find(body, "string(pre)") == "if a < 1: b\n"
    assert not find(body, "//@style")


def test_formulas_become_mathml_and_prices_stay(render):
    body = render("$5 and $10, or $5-$10.\n\n$x^2$ and \\(y_1\\) \\[sic\\]\n\n$$\na\n- b\n$$")
    assert find(body, "string(p)") == "$5 and $10, or $5-$10."
    assert [math.text_content() for math in find(body, "//math")] == ["x2", "y1", "a−b"]
    assert "[sic]" in body.html


def test_a_broken_formula_is_shown_with_a_warning(render):
    body = render("x\n\n$a^b^c$")
    assert find(body, "//code/text()") == ["a^b^c"]
    assert [(problem.kind, problem.line) for problem in body.problems] == [("bad-formula", 3)]


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)> <p style='color:red'>x</p>",
        "[x](javascript:alert(1))",
        '<a href="java\x01script:alert(1)">x</a> <a href="java&#1;script:alert(1)">x</a>',
        '<a href="\u00a0javascript:alert(1)">x</a>',
        "$\\href{javascript:alert(1)}{x} \\style{color:red}{y} \\text{<script>alert(1)</script>}$",
        '<a href="javascript&#58;alert(1)">x</a>',
        '<a href="javascript&colon;alert(1)">x</a>',
        '<!--><p title="a" onclick="alert(1)">x</p>-->',
        '<p title="a"onclick="alert(1)">x</p>',
        "## x { onclick=alert(1) }",
        '{{< figure src="x" link="javascript:alert(1)" caption="<script>x</script>" >}}',
    ],
)
def test_nothing_can_run_a_script_or_set_a_style(render, source):
    body = render(source)
    assert not find(body, "//script | //@style | //@*[starts-with(name(), 'on')]")
    assert not find(body, "//@href[starts-with(., 'javascript')]")


def test_trusted_html_is_kept(render):
    body = render('<iframe src="https://v.example/"></iframe>\n\n</body></html>\n\nAfter', trust=True)
    assert find(body, "//iframe/@src") == ["https://v.example/"]
    assert text_of(body) == "After"


def test_every_local_target_is_resolved(render):
    asked = []
    body = render(
        '[a](a.md) [b](#b) [[C d#E|label]] ![f](f.png) [g]({{< relref "g.md#h" >}}) [x](https://x.example/)',
        resolve=lambda target: asked.append(target) or f"/{len(asked)}",
    )
    assert asked == ["a.md", "#b", "[[C d#E]]", "f.png", "g.md#h"]
    assert find(body, "//@href | //img[@loading='lazy']/@src") == ["/1", "/2", "/3", "/4", "/5", "https://x.example/"]


def test_a_dead_link_does_not_publish_the_name_of_a_draft(render):
    body = render("[*a*](secret.md#x)\n[[Secret|b]]\n[c](c.pdf)\n![d](d.png)", resolve=lambda _: None)
    assert "secret" not in body.html.lower()
    assert text_of(body) == "a b c"
    assert body.dead == (
        Reference("secret.md#x", 1, False),
        Reference("[[Secret]]", 2, False),
        Reference("c.pdf", 3, False),
        Reference("d.png", 4, True),
    )


def test_a_target_is_placed_on_its_own_line():
    assert locate("`[x](é.md)`\n[x](bé.md)\n[x](é.md)", {"%C3%A9.md": False})[0].line == 3


def test_bare_urls_are_linked_outside_code(render):
    body = render("*See* https://a.example/b_(c), (http://d.example). `https://e.example`")
    assert find(body, "//@href") == ["https://a.example/b_(c)", "http://d.example"]
    assert text_of(body) == "See https://a.example/b_(c), (http://d.example). https://e.example"


@pytest.mark.parametrize(
    "shortcode",
    [
        "{{< a b='c'\n d >}}",
        "{{% a %}}",
        "{{#include a}}",
        "{% a %}",
        '{{ a(id="b") }}',
        "{* a.py *}",
        '--8<-- "a"',
        "import A from 'a'",
        "<<< @/a.js",
    ],
)
def test_an_unknown_shortcode_is_a_warning_and_stays_only_in_code(render, shortcode):
    body = render(f"Before\n\n{shortcode}\n\nafter {{{{ 6*7 }}}}")
    mark = "" if shortcode.startswith("import") else " [Not shown here]"
    assert text_of(body) == f"Before{mark} after {{{{ 6*7 }}}}"
    assert [(problem.kind, problem.line) for problem in body.problems] == [("unknown-shortcode", 3)]
    quoted = render(f"```\n{shortcode}\n```")
    assert (find(quoted, "string(pre)"), quoted.problems) == (shortcode + "\n", ())


def test_hugos_own_shortcodes_work(render):
    body = render(
        '{{< note >}}Inside `{{</* a */>}}`{{< /note >}}\n\n{{< figure src="a.png" caption="A & B" >}}\n\n'
        "{{< highlight go >}}\nfunc f()\n{{< /highlight >}}"
    )
    assert find(body, "string(p)") == "Inside {{< a >}}"
    assert find(body, "//figure[img/@src='a.png']/figcaption/text()") == ["A & B"]
    assert find(body, "//pre//span[@class='k']/text()") == ["func"]


def test_only_safe_extensions_are_honoured(render, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("SECRET")
    extensions = ("pymdownx.mark", "pymdownx.snippets", "no.such.module")
    body = render(f'==a==\n\n--8<-- "{secret}"', dialect="python-markdown", extensions=extensions)
    assert (find(body, "//mark/text()"), "SECRET" in body.html) == (["a"], False)


@pytest.mark.parametrize("trust", [False, True])
def test_control_characters_never_raise(render, trust):
    body = render(
        "x\n\n## a\x00\x1b {#b}\n\nc\x0c&#1;\uffff https://d.example\n\n<div>&#2; https://e.example</div>", trust=trust
    )
    assert not re.search("[\x00-\x08\x0b-\x1f\uffff]", body.html)
    assert len(find(body, "//a")) == 2


def test_pages_do_not_affect_each_other_across_threads(render):
    pages = [f"## H\n\nA{n} B[^1]\n\n[^1]: {n}\n\n*[A{n + 1}]: x\n\n```py\n{n}\n```" for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(render, pages)) == [render(page) for page in reversed(pages)][::-1]


def test_code_colours_have_enough_contrast():
    def luminance(colour):
        channels = [value / 255 for value in bytes.fromhex(colour)]
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    style = files("twinmap.static").joinpath("code.css").read_text()
    light, dark = zip(*re.findall(r"light-dark\(#(\w{6}), #(\w{6})\)", style), strict=True)
    assert min(luminance("f5f4f0") / luminance(colour) for colour in light) >= 4.5
    assert min(luminance(colour) / luminance("1e2126") for colour in dark) >= 4.5


@pytest.mark.parametrize(
    "address",
    [
        "javascript:alert(1)",
        "JaVaScRiPt&#58;alert(1)",
        "java&#9;script:alert(1)",
        "&#1;javascript:alert(1)",
        "data:text/html,x",
    ],
)
def test_a_page_with_no_raw_html_still_loses_script_addresses(address):
    body = rendered(f"[a]({address}) ![b]({address})")
    assert not re.search(r'="[^"/%]*:', body.html)
