"""A formula means on the page what it means in TeX, or is shown as typed with a warning."""

from importlib.resources import files

import pytest
from bodies import find, text_of, warnings_of

from twinmap.markdown.summary.skim import skim


@pytest.mark.parametrize(
    ("tex", "path", "found"),
    [
        (r"a = 1 \\ b = 2", "//mtr", ["a=1", "b=2"]),
        (r"a &= 1 \\ &= 2", "//mtd[contains(@class, 'left') and mo]", ["=1", "=2"]),
        (r"x \tag{2.3}", "//mtd[last()]", ["(2.3)"]),
        (r"\begin{aligned} a &= 1 \tag{7} \\ b &= 2 \end{aligned}", "//math/mtable/mtr/mtd[last()]", ["(7)"]),
        (r"\begin{split} a &= 1 \\ b &= 2 \end{split}", "//mtd[starts-with(@class, 'right')]", ["a", "b"]),
        (r"\begin{eqnarray*} a &=& 1 \end{eqnarray*}", "//mtd[*]", ["a", "=1"]),
        (r"\boxed{x} \cancel{y}", "//mrow[@class='box' or @class='updiagonalstrike']", ["x", "y"]),
        (r"\begin{array}{c|c} a & b \\ \hline c & d \end{array}", "//mtd[contains(@class, 'rule-top')]", ["c", "d"]),
        (r"\mathbf{AB} \mathbb{NZ}", "//mi", ["𝐀𝐁", "ℕℤ"]),
        (r"\color{red} x", "//*[@mathcolor='#FF0000']", ["x"]),
        (r"\sum_{\substack{a \\ b}}", "//mtr", ["a", "b"]),
        ("50% = y", "//math", ["50%=y"]),
        ("a % why\n= b", "//math", ["a=b"]),
        ("(x + 2)^2 + P(x = 3) = x^2 + 5x", "//math[@class='chain']/mrow", ["(x+2)2+P(x=3)", "=x2+5x"]),
    ],
)
def test_a_formula_keeps_its_structure(render, tex, path, found):
    body = render(f"$$\n{tex}\n$$")
    assert ([element.text_content() for element in find(body, path)], body.problems) == (found, ())
    assert not find(body, "//@style")
    style = files("twinmap.static").joinpath("text.css").read_text()
    assert all(f".{name}" in style for names in find(body, "//math//*[*]/@class") for name in names.split())


@pytest.mark.parametrize(
    "text", ["> $$\n> a\n> - b\n> $$", "1. $$\n   a\n   - b\n   $$", "> [!NOTE]\n> > \\[\n> > a\n> > - b\n> > \\]"]
)
def test_a_formula_in_a_quote_or_a_list_is_whole(render, text):
    body = render(text)
    assert (find(body, "string(//math)"), find(body, "//ul")) == ("a−b", [])


@pytest.mark.parametrize(
    "text", ["the $n$th", "90$^\\circ$", "$2x$", "長さ$x$の", "$ABC$", "**$a*b*c$**", "$`a`$", "<div>\n$a<b$\n</div>"]
)
def test_a_formula_may_touch_its_neighbours(render, text):
    body = render(text)
    assert (len(find(body, "//math")), "$" in text_of(body), body.problems) == (1, False, ())


def test_a_bar_is_escaped_only_in_a_table(render):
    body = render("| $a\\|b$ |\n|---|\n| c |\n\n{% raw %}$a\\|b${% endraw %}")
    assert find(body, "//mo/text()") == ["|", "‖"]


def test_code_and_attributes_keep_their_dollars(render):
    body = render('![a $x$](a$b$.png) `$y$` <code>$z$</code> <b title="$w$">.</b>')
    assert find(body, "//@alt | //@title | //code/text() | //math") == ["a $x$", "$y$", "$z$", "$w$"]
    assert find(body, "//@src") == ["a$b$.png"]


def test_equations_are_numbered_through_the_page(render):
    body = render(
        "\\(\\eqref{b}\\)\n\n\\begin{equation}a\\end{equation}\n\n\\begin{equation}b\\label{b}\\end{equation}"
    )
    assert text_of(body) == "(2) a(1) b(2)"
    assert find(body, "//a/@href")[0][1:] in body.anchors


@pytest.mark.parametrize(
    ("tex", "reason"),
    [
        (r"\nosuch x", r'Unknown command "\nosuch"'),
        (r"\def\a#1{\a{#1#1}}\a x", "macro"),
        ("{a" * 1300 + "}" * 1300, "nested"),
        (r"\hat" * 900 + " a", "nested"),
        (r"\eqref{none}", "label"),
    ],
    ids=range(5),
)
def test_what_cannot_be_converted_is_shown_with_the_reason(render, tex, reason):
    body = render(f"$x$\n\n$${tex}$$")
    assert (find(body, "//code/text()"), warnings_of(body)) == ([tex], [("bad-formula", 3)])
    assert reason in body.problems[0].message


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        (r"The $\frac{a+b}{2}$ rule", "The (a+b)/2 rule"),
        (r"Solving $x^2 = \frac{1}{2}$", "Solving x² = 1/2"),
        (r"$\frac{1}{2}mv^2$ and $2\frac{1}{2}$", "(1/2)mv² and 2 1/2"),
        (r"$\sqrt{x+1} - e^{i\pi}$, $\sin x_1$", "√(x+1) − e^(iπ), sin x₁"),
        (r"$1/\frac{a}{b}$, $a\div\frac{b}{c}$, $\frac{n}{2}!$", "1/(a/b), a ÷ (b/c), (n/2)!"),
        (r"$x\frac{1}{2}$, $2\frac{a}{b}$, $\sin\frac{x}{2}$", "x(1/2), 2(a/b), sin (x/2)"),
        (r"$\sqrt{2}x$, $\sqrt{2x}$, $x\sqrt[3]{2}$", "(√2)x, √(2x), x(³√2)"),
        (r"$\sqrt{x}^2$, $\sqrt{x^2}$, ${x^2}^3$", "(√x)², √(x²), (x²)³"),
        (r"$\overline{PQ}$, $\underline{ab}$, $\bar{x}$", "P\u0305Q\u0305, a\u0332b\u0332, x\u0304"),
        (r"$\overline{A\cup B}$, $\vec{AB}$, $\vec{v}$", "(A∪B)^‾, (AB)^→, v\u20d7"),
        (r"$\cancel{2x}y$ and $\underbrace{a+b}_{n}$", "2\u0336x\u0336y and (a+b)_(n)"),
        (r"$2{,}5$ and $f(2,5)$", "2,5 and f(2, 5)"),
        (r"On $\nosuch x$", r"On \nosuch x"),
    ],
)
def test_a_formula_in_a_heading_is_spelled_in_plain_text(render, heading, title):
    assert skim(f"# {heading}", heading=True, description=False).heading == title
    assert render(f"x\n\n## {heading}").headings[0].text == title


def test_the_pages_own_title_is_typeset(site):
    shown = site({"a.md": "# The $\\frac{a}{2}$ <b onclick=x>rule</b>"}).build().html("/a/")
    assert (len(shown.xpath("//h1//mfrac")), shown.xpath("//h2 | //@onclick")) == (1, [])
    assert shown.findtext(".//title").startswith("The a/2 rule")
