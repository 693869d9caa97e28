"""Same formula: in any of its delimiters and either dialect, a formula gives the same MathML, or a warning."""

import random

import pytest
from bodies import find, rendered, text_of, warnings_of
from lxml import etree

DIALECTS = ("commonmark", "python-markdown")
INLINE = ("${}$", "$ {} $", "$`{}`$", r"\({}\)", r"\( {} \)", r"\\({}\\)", r"\\( {} \\)")
DISPLAY = ("$${}$$", "$$\n{}\n$$", r"\[{}\]", r"\[ {} \]", "\\[\n{}\n\\]", r"\\[ {} \\]", "```math\n{}\n```")
SENTENCES = ("Take {} here.", "{} is next.", "- An item ({}).", "> It is *so*: {}, we see.", "| A |\n|---|\n| {} |")
NEIGHBOURS = (
    *("Plain words.", "It costs $5, or $10 with lunch.", r"A letter \(see the appendix\) came."),
    *(r"Recall \(y = x^2\).", r"As in \[1\], with `\(code\)`.", "It costs 5 $ or 10 $ a week."),
)
ATOMS = ("x", "y", "A", "n", "2", "17", "0.5", "2x", "AB", "ABC", "1921", r"\pi", r"\half", r"\ce{H2O}")
SHAPES = (
    *("{} + {}", "{}+{}", "{} - {}", "{}-{}", "{}*{}", "{} * {}", "{}/{}", "{} = {}", "{} < {}", "{}>{}", "{}, {}"),
    *("-{}", "f({})", "({})", "[{}, {}]", "{{{}}}_n", "{{{}}}^2", "{}!", r"\frac{{{}}}{{{}}}", r"\{{{}\}}", r"{}\,{}"),
)
MACRO = "\n\n$$\\newcommand{\\half}{\\frac{1}{2}}$$"


def any_formula(rng, depth):
    if not depth:
        return rng.choice(ATOMS)
    return rng.choice(SHAPES).format(*(any_formula(rng, rng.randrange(depth)) for _ in range(2)))


def mathml(body):
    return [etree.tostring(math, with_tail=False) for math in find(body, "//math")]


@pytest.mark.parametrize("seed", range(150))
def test_a_formula_is_the_same_in_any_delimiters_or_gets_a_warning(seed):
    rng = random.Random(seed)
    tex, sentence = any_formula(rng, rng.randrange(4)), rng.choice(SENTENCES)
    rest = "".join(f"\n\n{other}" for other in rng.sample(NEIGHBOURS, rng.randrange(3))) + MACRO
    for spellings, frame in ((INLINE, sentence), (DISPLAY, "{}")):
        surest = rendered(frame.format(spellings[2 if spellings is INLINE else 1].format(tex)) + rest)
        assert not surest.problems
        for spelling in spellings:
            text = frame.format(spelling.format(tex)) + rest
            first, second = (rendered(text, dialect=dialect) for dialect in DIALECTS)
            assert (mathml(first), first.problems) == (mathml(second), second.problems), text
            if mathml(first) != mathml(surest):
                # Beside "\(see the appendix\)" and no formula, a bare number or name in such brackets is prose too.
                is_prose = "appendix" in text and "Recall" not in text and spelling in (r"\({}\)", r"\[{}\]")
                assert is_prose or warnings_of(first) == [("ambiguous", frame.count("\n") + 1)], text
                assert tex in text_of(first) and tex in text_of(second), text
