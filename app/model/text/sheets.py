"""Finds the elements that a page's own <style> hides."""

import re
from contextlib import suppress
from functools import lru_cache

from turbohtml import Document, Element, SelectorSyntaxError

from .unseen import hides

# The library passes over all that is within @media.
FOR_EVERY_SCREEN = re.compile(r"@media\s++(?:only\s++)?(?:screen|all)\s*+\{((?:[^{}]++|\{[^{}]*+\})*+)\}")


def hidden_by_sheets(tree: Document, body: Element) -> list[Element]:
    """A rule only names the candidates, since a later one may show them again."""
    candidates = []
    for sheet in tree.select("style"):
        if "@media" in sheet.text:
            sheet.text = FOR_EVERY_SCREEN.sub(r"\1", sheet.text)
        for selector in hiding_selectors(sheet.text):
            with suppress(SelectorSyntaxError):  # a browser drops such a rule too
                candidates += body.select(selector)
    return [node for node in candidates if has_hiding_style(node)]


@lru_cache(maxsize=64)  # a theme repeats its sheets on every page
def hiding_selectors(sheet: str) -> list[str]:
    from turbohtml.cssom import StyleSheet

    return [rule.selector_text for rule in StyleSheet(sheet).rules if hides(rule.style.get)]


def has_hiding_style(node: Element) -> bool:
    from turbohtml.cssom import computed_style

    try:
        return hides(computed_style(node).get)
    except (RecursionError, ValueError):  # sheets past the library's limits
        return True
