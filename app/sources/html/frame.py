"""Tells a page's main text from the frame around it: menus, notices, forms and readers' comments."""

import re
from functools import lru_cache
from itertools import takewhile

from turbohtml import Document, Element

from .menu import ancestors

# An anchor or a heading may have the same id or role, as the target of a link that skips the menu.
NOT_BOXES = ("a", "span", "p", "li", "img", "hr", "br", "h1", "h2", "h3", "h4", "h5", "h6")
MAIN = f"main, [role=main]:not({', '.join(NOT_BOXES)})"
LIKE_MAIN = ("#content, #main, #main-content, .main-content, .content", "article")  # in the themes that have none
FRAME_TAGS = ("nav", "footer", "aside", "svg", "style", "noscript", "script")
# A formula for MathJax 2, and a callout or a footnote as Starlight and Sphinx write them.
OWN_TEXT = (
    "script[type^='math/tex'], aside:is([role=note], [role=doc-footnote], [class*=footnote], [class*=admonition],"
    " [class*=callout], .starlight-aside, .note, .tip, .warning)"
)
BOXES = ("div", "section", "ul", "ol", "header", "form")
FRAME_ROLES = ("navigation", "contentinfo", "banner", "search", "complementary", "dialog", "alertdialog")
FRAME_IDS = frozenset((
    "breadcrumb", "breadcrumbs", "comments", "cookie-banner", "cookie-consent", "cookie-notice", "footer", "menu",
    "nav", "navbar", "navigation", "respond", "sidebar", "table-of-contents", "toc",
))  # fmt: skip
# A wrapper round the whole page may be called "has-comments", and a post's tags are often among its classes.
FRAME_NAME = re.compile(
    r"(?:^|\s)(?:sidebar|footer|(?!(?:has|with|no|show|tag|category)[-_])(?:[\w-]+[-_])?(?:toc|breadcrumbs?|comments)"
    r"|comments?[-_]?(?:area|list|respond|section)|cookies?[-_](?:banner|bar|consent|notice))(?:$|\s)"
)


def main_of(tree: Document) -> Element:
    body = tree.select_one("body") or tree.root
    assert body, "the parser always makes a root"
    likely = ([node for node in tree.select(selector) if may_be_main(node)] for selector in LIKE_MAIN)
    main = body.select_one(MAIN) or next((found[0] for found in likely if len(found) == 1), body)
    heading = main.select_one("h1") if main != body else None
    # Themes often put a menu inside <main>, beside an <article> with the page's own text.
    above = takewhile(lambda node: node != main, ancestors(heading)) if heading else ()
    article = next((node for node in above if node.tag == "article"), None)
    return article if article and sum(map(may_be_main, main.select("article"))) == 1 else main


def may_be_main(node: Element) -> bool:
    if node.tag in NOT_BOXES or is_named_by_its_heading(node):
        return False
    if not (node.select_one("p, h1, h2, img, #twinmap") or node.text.strip()):
        return False
    return not any(above.tag in FRAME_TAGS or is_frame(above) for above in ancestors(node) if above.tag != "form")


def strip_frame(main: Element) -> None:
    """Leave the text that is the page's own, so that a new menu, footer or comment is no change to it."""
    for node in list(main.iter_elements(FRAME_TAGS + BOXES)):
        if (tag := node.tag) in FRAME_TAGS:
            if not node.matches(OWN_TEXT):
                node.decompose()
        elif is_frame(node):
            if tag == "form" and node.select_one("input[type=password]"):
                strip_lead_in(node)
            node.decompose()


def is_frame(node: Element) -> bool:
    """What holds the main heading never is: some sites put each whole page into a form."""
    tag, name = node.tag, node.attr("id")
    if tag == "header":
        return not node.select_one("h1, h2") and not node.closest("main, article, section")
    if tag == "form" or names_frame(node.attr("class"), node.attr("role")):
        return not node.select_one("h1")
    return name in FRAME_IDS and not is_named_by_its_heading(node) and not node.select_one("h1")


@lru_cache(maxsize=4096)
def names_frame(classes: str | None, role: str | None) -> bool:
    return role in FRAME_ROLES or bool(classes and FRAME_NAME.search(classes))


def is_named_by_its_heading(node: Element) -> bool:
    """A section of the text whose heading is "Content" or "Comments", and whose id a generator made from that."""
    name = node.attr("id")
    heading = node.select_one("h1, h2, h3, h4, h5, h6") if name and node.matches("section, .section") else None
    return bool(name and heading and name.replace("-", " ") in heading.text.lower())


def strip_lead_in(form: Element) -> None:
    """The paragraph before a form for a password asks for that, and says nothing of the page."""
    before = next((node for node in form.previous_siblings if isinstance(node, Element)), None)
    if before and before.tag == "p":
        before.decompose()
