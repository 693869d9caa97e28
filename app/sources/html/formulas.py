"""Spells a built page's formulas on one line, once each, however they were typeset, as those of Markdown are spelled.

The converter and lxml are loaded only by a page that has a formula.
"""

import re
from functools import lru_cache
from html import escape

from turbohtml import Element

from ...markdown.dollars import judge, reads_as_words
from ...markdown.source import GAP
from ...model.text.plaintext import clean_line

TYPESET = re.compile(r"(?:^|\s)katex(?:-display)?(?:$|\s)")
NAMED_FORMULA = re.compile(r"(?:^|[\s_-])(?:math|latex|formula(?:Inl|Dsp)?)(?:$|[\s_-])")
DELIMITED = re.compile(
    r"""\\[\\$]
    | \$\$ (?P<dollars> [^$]{1,2000}+ ) \$\$
    | \$ (?!\s) (?P<dollar> [^$]{1,500}+ ) (?<!\s) \$
    | \\\( (?P<round> (?:[^\\]|\\[^()]){1,2000}+ ) \\\)
    | \\\[ (?P<square> (?:[^\\]|\\[^\[\]]){1,2000}+ ) \\\]
    | (?P<whole> \\begin\{(?P<name>[A-Za-z]++\*?)\} .{0,2000}? \\end\{(?P=name)\} )""",
    re.VERBOSE | re.DOTALL,
)
TEX_SIGNS = frozenset("\\^_{")
# Unicode reserves these for a program's own use. They stand for the signs in code that would open a formula.
BACKSLASH, DOLLAR = "\ufdd2", "\ufdd3"
# Their meaning lies in their attributes, or in tags that are not drawn in order.
UNSPELLABLE = "mfenced, mmultiscripts, menclose, maction, merror, apply"
MOST_TAGS = 120  # spelling recurses, and may start 500 elements deep
LONGEST_IN_PROSE = 80
ORDINALS = frozenset(("st", "nd", "rd", "th", "er", "re", "ère", "ème", "me", "TM"))
RAISED_ENDINGS = {"a": "ᵃ", "e": "ᵉ", "o": "ᵒ"}  # of an ordinal in a Romance language, or else a power


@lru_cache(maxsize=4096)
def may_be_formula(tag: str, classes: str) -> bool:
    if tag in ("math", "mjx-container", "script") or TYPESET.search(classes):
        return True
    return tag in ("span", "img") and bool(NAMED_FORMULA.search(classes))


def spell_element(node: Element, is_prose: bool) -> str | None:
    """None for one that is no formula after all, or that is written in ordinary HTML."""
    tag = node.tag
    if tag == "script":
        kind = node.attr("type") or ""
        return spell_tex(node.text, "display" in kind, is_prose) if kind.startswith("math/tex") else None
    if tag in ("math", "mjx-container") or TYPESET.search(node.attr("class") or ""):
        math = node if tag == "math" else node.select_one("math")
        return spell_mathml(math, is_prose) if math else GAP
    tex = (node.attr("alt") or "" if tag == "img" else node.text).strip()
    if tag != "img" and (node.select_one("*") or (TEX_SIGNS.isdisjoint(tex) and "$" not in tex)):
        return None
    if (found := DELIMITED.fullmatch(tex)) and found.lastgroup:
        return spell_tex(found[found.lastgroup], found.lastgroup not in ("round", "dollar"), is_prose)
    return spell_tex(tex, node.has_class("display"), is_prose) if tex else GAP


def spell_tex_in(text: str, is_prose: bool) -> str:
    """The TeX that a page leaves for a script to typeset. Prices and the like stay as they are."""

    def spelled(found: re.Match[str]) -> str:
        kind = found.lastgroup
        if not kind:
            return found[0]
        tex = found[kind]
        is_plain = TEX_SIGNS.isdisjoint(tex) and "=" not in tex
        if kind in ("dollar", "dollars"):
            is_price = is_plain and tex[0].isdigit() and " " in tex  # "$10, or US$"
            is_formula = not is_price and judge(text, *found.span(), 1 if kind == "dollar" else 2) == "formula"
        else:
            is_formula = not (is_plain and reads_as_words(tex))
        return spell_tex(tex, kind not in ("round", "dollar"), is_prose) if is_formula else found[0]

    return DELIMITED.sub(spelled, text)


def as_code(text: str) -> str:
    """Text in which `spell_tex_in` finds no formula. `from_code` gives it back as it was."""
    return text.replace("\\", BACKSLASH).replace("$", DOLLAR)


def from_code(text: str) -> str:
    return text.replace(BACKSLASH, "\\").replace(DOLLAR, "$")


def spell_tex(tex: str, is_display: bool, is_prose: bool) -> str:
    if is_prose and (is_display or len(tex) > LONGEST_IN_PROSE):
        return GAP
    return fitting(converted(tex.strip()) or GAP, is_prose)


@lru_cache(maxsize=1024)
def converted(tex: str) -> str:
    from ...markdown.spelling import spell
    from ...markdown.tex.convert import convert

    math = convert([(tex, False)])[0]
    return "" if isinstance(math, str) else spell(math).strip()


def spell_mathml(math: Element, is_prose: bool) -> str:
    """By its TeX where it has that, so that a formula reads the same whichever program typeset it."""
    from ...markdown.elements import parse_html
    from ...markdown.spelling import spell

    if is_prose and math.attr("display") == "block":
        return GAP
    annotation = math.select_one("annotation[encoding*=tex i]")
    if (tex := annotation.text if annotation else math.attr("alttext")) and converted(tex.strip()):
        return spell_tex(tex, False, is_prose)
    if math.select_one(UNSPELLABLE) or len(math.select("*")) > MOST_TAGS:
        return GAP
    tree = parse_html(clean_line(math.html))[0]
    for part in list(tree.iter("annotation", "annotation-xml")):
        part.clear()
    for part in tree.iter():
        part.text = (part.text or "").strip(" ") if part.tag != "mtext" else part.text
    try:
        return fitting(spell(tree).strip(), is_prose)
    except IndexError:  # a fraction or a root that lacks a part
        return GAP


def fitting(spelled: str, is_prose: bool) -> str:
    return GAP if is_prose and any(sign in spelled for sign in "\\^_;") else as_code(spelled)


def spell_raised(text: str, tag: str) -> str:
    """What stands in <sup> or <sub>: x², H₂O and 2ⁿ⁺ᵏ, but 1st, Acme® and small print as they are."""
    bare, space_after = clean_line(text), text[len(text.rstrip()) :]
    if not any(map(str.isalnum, bare)) or (tag == "sup" and bare in ORDINALS) or bare[0] == "[":
        return text
    if reads_as_words(bare):
        return f" {text} "
    if tag == "sup" and bare in RAISED_ENDINGS:
        return RAISED_ENDINGS[bare] + space_after
    from ...markdown.elements import parse_html
    from ...markdown.spelling import spell

    script = escape(bare.replace("-", "−").replace(" ", ""))
    return spell(parse_html(f"<m{tag}><mi></mi><mn>{script}</mn></m{tag}>")[0]) + space_after
