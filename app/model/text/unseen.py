"""The one rule for which parts of a page its author has hidden, in Markdown and in HTML alike."""

import re
from collections.abc import Callable

UNSEEN_TAGS = ("template", "dialog")
# As mdBook, Tailwind, Bootstrap and Bulma name it.
HIDING_CLASSES = ("hidden", "d-none", "is-hidden")
HIDING_STYLES = {"display": ("none",), "visibility": ("hidden", "collapse"), "content-visibility": ("hidden",)}
# "hidden md:block" and "d-none d-md-block" hide it only on a small screen.
SHOWN_ON_SOME_SCREENS = re.compile(r"(?:^|\s)(?:\S+:|d-\w+-)(?:block|flex|grid|inline|table|contents)").search
CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)


def is_unseen(tag: str, attribute: Callable[[str], str | None]) -> bool:
    """Whether an element is hidden, with all that it holds. `attribute` gives a value, or None where there is none."""
    if tag in UNSEEN_TAGS and attribute("open") is None:
        return True
    if (hidden := attribute("hidden")) is not None and hidden.lower() != "until-found":
        return True
    classes = attribute("class") or ""
    if any(name in HIDING_CLASSES for name in classes.split()) and not SHOWN_ON_SOME_SCREENS(classes):
        return True
    return hides(declarations(attribute("style") or "").get)


def hides(style: Callable[[str], str | None]) -> bool:
    """`style` gives the value of a CSS property."""
    return any((style(name) or "").lower() in hiding for name, hiding in HIDING_STYLES.items())


def declarations(style: str) -> dict[str, str]:
    """Each property of a style attribute with its value. An important one wins, and of two others the later."""
    parts = sorted(CSS_COMMENT.sub("", style).lower().split(";"), key=lambda part: "!" in part)
    return {name.strip(): value.partition("!")[0].strip() for name, _, value in (p.partition(":") for p in parts)}
