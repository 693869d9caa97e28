"""A formula means on the page what it means in TeX, or is shown as typed with a warning."""

from importlib.resources import files
from urllib.parse import unquote

import pytest
from bodies import find, text_of, warnings_of

from twinmap.markdown.spelling import spell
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
        (r"$\text{50\% off, A \& B}$", "50% off, A & B"),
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


def spelled(body):
    return [spell(math).strip() for math in find(body, "//math")]


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"\(2x + 1 > 7\)", ["2x + 1 > 7"]),
        (r"\(-3\), \(f(x)\), \(2*3*4\)", ["−3", "f(x)", "2∗3∗4"]),
        (r"\(x\) and \(AB\)", ["x", "AB"]),
        (r"\(a_n + b_n\) is \(5\)", ["aₙ + bₙ", "5"]),
        ("so \\(a +\nb\\)", ["a + b"]),
        (r"Then \[ x + 1 \] follows, as \[1\] says", ["x + 1"]),
        (r"For $5 take $ \frac{1}{2} $ of $ x + 1 $ and $ 7 $", ["1/2", "x + 1", "7"]),
        (r"\\( a\_1 \\) and \\( \\{x\\} \\)", ["a₁", "{x}"]),
        (r"\\[ a \\\\ b \\]", ["a; b"]),
        (r"The letter \(see the appendix\) of \(1921\), by \(AB\) \[sic\]", []),
        (r"\(x^2\) \(see the appendix\), and item\(s\)", ["x²"]),
        ("It is 5 $ + 3 $ = 8 $, or $ 5 + $ 3. Type $ make or $ cd here.", []),
        (r"A note \(see *below*), \(3 *new* ones), an item \(a) and a face :-\(", []),
        ("| $ | 5 | $ |\n|---|---|---|\n| $ 4 | $ 6 | - |", []),
    ],
)
def test_brackets_and_spaced_dollars_hold_formulas_but_not_prose(render, text, formulas):
    body = render(text)
    assert (spelled(body), body.problems) == (formulas, ())


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"In \(1921\)", "In (1921)"),
        (r"\(x^2\), \(see the appendix\), \(17\)", "(17)"),
        (r"\(see the appendix\): \(length*width*height\)", "(length*width*height)"),
        (r"So \[2*3*4\] it is", "[2*3*4]"),
        (r"So \(2*3*4) it *is*", r"So \(2*3*4) it is"),
        (r"So \(area = (w+1)*h*d and then *more*", r"(w+1)*h*d and then more"),
        (r"\(2*3*4 and then \(x^2\)", r"\(2*3*4 and then"),
        (r"So \(\frac{1}{2} of it", r"So \(\frac{1}{2} of it"),
        ("So \\(2 +\n3**4**5)", "3**4**5)"),
        (r"So \[2*3*4] it is", r"\[2*3*4]"),
        (r"So \\(2*3*4) it is", r"\\(2*3*4)"),
        ("$$\n2*3*4", "2*3*4"),
    ],
)
def test_what_the_page_does_not_settle_keeps_its_signs_with_a_warning(render, text, shown):
    body = render(text)
    assert shown in text_of(body)
    assert warnings_of(body) == [("ambiguous", 1)]


@pytest.mark.parametrize("gap", ["[6pt]", "[-0.5em]", " [2 mm]", "*[1ex]", r"[\jot]"])
@pytest.mark.parametrize("frame", ["{}", r"\begin{{cases}}{}\end{{cases}}"])
def test_the_gap_between_rows_is_not_shown(render, frame, gap):
    body = render("$$\n" + frame.format(rf"a \\{gap} b \\ [0, 1]") + "\n$$")
    assert [row.text_content() for row in find(body, "//mtr")] == ["a", "b", "[0,1]"]


@pytest.mark.parametrize(
    ("definitions", "use", "meaning"),
    [
        (r"$$\newcommand{\half}{\frac{1}{2}}$$", r"\half", "1/2"),
        (r"\newcommand{\R}{X}", r"\R", "X"),
        ("```math\n\\def\\pair#1#2{(#1,#2)}\n```", r"\pair a{\pair bc}", "(a, (b, c))"),
        (r"$\renewcommand*\root[2][2]{#2^{1/#1}}$", r"\root{x}+\root[3]{y}", "x^(1/2) + y^(1/3)"),
        (r"<div hidden>$\DeclareMathOperator{\tr}{tr}$</div>", r"\tr A", "tr A"),
        (r"$\newcommand{\s}{a+b} \newcommand{\p}[1]{\pi#1}$", r"\frac\s\s - x^\s - \p r", "(a+b)/(a+b) − xᵃ⁺ᵇ − πr"),
        (r"$\newcommand{\ion}[1]{\ce{#1^2+}}$", r"\ion{Mg}", "Mg²⁺"),
    ],
)
def test_a_pages_macro_holds_for_that_whole_page_and_no_other(render, definitions, use, meaning):
    body = render(f"${use}$\n\n{definitions}\n\n${use}$")
    assert (spelled(body), len(find(body, "*")), body.problems) == ([meaning] * 2, 2, ())
    assert (
        skim(f"# ${use}$\n\n{'Words. ' * 30}\n\n## B\n\n{definitions}", heading=True, description=True).heading
        == meaning
    )
    assert spelled(render(f"${use}$")) != [meaning]


def test_a_macro_may_be_defined_anew(render):
    assert spelled(render(r"$\newcommand{\a}{1} \a$ $\a$ $\renewcommand{\a}{2}$ $\a$")) == ["1", "1", "2"]


def test_a_math_fence_is_numbered_in_its_turn(render):
    body = render("```math\n\\begin{equation}a\\end{equation}\n```\n\n\\begin{equation}b\\end{equation}")
    assert text_of(body) == "a(1) b(2)"


def test_a_change_to_the_sites_macros_reaches_pages_and_the_map(site):
    folder = site({"a.md": "# On $\\v$\n\nIt is $\\twice{\\v}$ here.", "b.md": "# $\\v$\n\n$\\def\\v{z}$"})
    settings = (folder.root / "twinmap.toml").read_text()
    for letter in "xy":
        folder.write({"../twinmap.toml": f"{settings}\n[macros]\nv = '{letter}'\n'\\twice' = '2#1'\n"})
        built = folder.build()
        assert (built.label("/a/"), built.label("/b/")) == (f"On {letter}", "z")
        assert built.html("/a/").xpath("string(//p/math)") == f"2{letter}"
    folder.write({"../twinmap.toml": f'{settings}\n[macros]\nv = "\\frac12"\n'})
    assert "single quotes" in folder.refusal()


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("2H2 + O2 -> 2H2O", "2 H₂ + O₂ → 2 H₂O"),
        ("H2+O2->H2O", "H₂ + O₂ → H₂O"),
        ("SO4^2- + Ba^{2+} -> BaSO4 v", "SO₄²⁻ + Ba²⁺ → BaSO₄↓"),
        ("NH4+ + OH-(aq) <=> NH3 ^", "NH₄⁺ + OH⁻(aq) ⇌ NH₃↑"),
        ("Cu2+_{(aq)} + 2e- -> Cu(s)", "Cu²⁺(aq) + 2 e⁻ → Cu(s)"),
        ("[Cu(NH3)4]^2+ + Al2(SO4)3", "[Cu(NH₃)₄]²⁺ + Al₂(SO₄)₃"),
        ("CuSO4.5H2O + 1/2 O2 + Tin", "CuSO₄⋅5 H₂O + (1/2) O₂ + Tin"),
        ("^{14}_{6}C -> ^14_7N + ^0_-1e", "¹⁴₆C → ¹⁴₇N + ⁰₋₁e"),
        ("CxHy + NOx + Dy", "CₓH_y + NOₓ + Dy"),
        ("(-CH2-CHCl-)_n + 2n H2", "(−CH₂−CHCl−)ₙ + 2 n H₂"),
        ("-CH2{-} + -COO^-", "−CH₂− + −COO⁻"),
        ("CH2=CH-C#N + C_nH_{2n+2}", "CH₂=CH−C≡N + CₙH₂ₙ₊₂"),
        (r"A ->[\Delta] B <=>[MnO2][450 °C] C <-->[heat] D", "A →^Δ B ⇌_(450 °C)^(MnO₂) C ⇄^(heat) D"),
    ],
)
def test_school_chemistry_is_set(render, typed, meaning):
    body = render(f"x\n\n## $\\ce{{{typed}}}$")
    assert (len(find(body, "//math")), body.headings[0].text, body.problems) == (1, meaning, ())


@pytest.mark.parametrize(
    "typed", ["SO42-", "O2-", "A <=>> B", r"C\bond{~}C", "H2O{", "SO4-2", "Fe+3", "Ca++", "SO4 2-", "CnH2n", "-CH2-"]
)
def test_other_chemistry_is_shown_as_typed_with_a_warning(render, typed):
    body = render(f"\\(\\ce{{{typed}}}\\)")
    assert (text_of(body), warnings_of(body)) == (f"\\ce{{{typed}}}", [("bad-formula", 1)])


def test_formulas_in_the_front_matter_are_spelled_as_those_in_the_text_are(site):
    header = "---\ntitle: Why $\\pi r^2$ costs $5\ndescription: \\(\\overline{PQ} = 2{,}5^k\\), or $\\half$.\n---\n"
    built = site({"a.md": header + "# Why $\\pi r^2$ costs $5\n\n$\\newcommand{\\half}{\\frac12}$"}).build()
    assert built.label("/a/") == "Why πr² costs $5"
    assert "P\u0305Q\u0305 = 2,5ᵏ, or 1/2." in built.row("/a/")
    assert built.html("/a/").xpath("//h1//msup") and not built.html("/a/").xpath("//h2")


@pytest.mark.parametrize("title", [r"On $\nosuch$", r'"On $2\times3$"'])
def test_a_faulty_formula_in_the_front_matter_gets_a_warning(site, title):
    assert "a.md:2: warning" in site({"a.md": f"---\ntitle: {title}\n---\nText."}).build().said


@pytest.mark.parametrize("formula", ["$P(A|B)$", r"\(P(A|B)\)"])
def test_a_bar_in_a_formula_ends_no_cell(render, formula):
    body = render(f"| a | b |\n|---|---|\n| {formula} | two |\n|$5|$6|")
    assert ([cell.text_content() for cell in find(body, "//td")], body.problems) == (["P(A|B)", "two", "$5", "$6"], ())
    assert warnings_of(render(f"| a | b |\n|---|---|\n| {formula} | two | three |")) == [("left-out", 3)]


@pytest.mark.parametrize(
    "prose",
    [
        r"['\(', '\)']",
        r"Gauss \(1777–1855\)",
        r"Die Schüler\(n\)",
        "Pay $5 (or 4$).",
        'echo "$first$last";',
        "$a.$b",
        "$_ and @$ref",
    ],
)
def test_prose_stays_prose_beside_formulas(render, prose):
    body = render(f"{prose}\n\n\\(x^2\\)")
    assert (find(body, "string(//p)"), len(find(body, "//math"))) == (prose.replace("\\", ""), 1)


@pytest.mark.parametrize("path", [r"C_\(x\)", r"shot\(1\).png", r"Ж_\(a\)_\(b^2\)", r"a\(2*3\)"])
@pytest.mark.parametrize("link", ["[w](https://e.org/{})", '[w](//e.org/{} "t")', "[w][1]\n\n[1]: //e.org/{}"])
def test_brackets_in_an_address_hold_no_formula(render, link, path):
    body = render(r"[a](https://e.org)\(y^2\) " + link.format(path))
    as_typed = [path] if "[1]" in link else []  # Python-Markdown itself keeps the backslashes of a definition
    assert unquote(find(body, "//a/@href")[1]).rpartition("/")[2] in (path.replace("\\", ""), *as_typed)
    assert (spelled(body), body.problems) == (["y²"], ())


def test_brackets_with_a_blank_line_between_them_get_a_warning(render):
    assert warnings_of(render("\\[\ny = 2x\n\n\\]")) == [("ambiguous", 1)]


def test_text_within_a_formula_may_hold_formulas(render):
    body = render(r"$$1 \text{ if $x > 0$ or $y$ is}$$")
    assert (find(body, "//mi/text()"), body.problems) == (["x", "y"], ())
