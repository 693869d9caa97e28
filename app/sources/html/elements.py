"""Sorts the elements of a parsed page by kind, in one walk of its tree.

Each tag that a selector names is tried on every element. This walk costs as much as eight such tags, and a page
is asked for more than twenty.
"""

from selectolax.lexbor import LexborHTMLParser, LexborNode

TAGS = {
    **{tag: (tag,) for tag in ("a", "abbr", "area", "base", "img", "link", "meta", "ol", "script", "time", "title")},
    "frame": ("frame", "iframe"),
    "heading": ("h1", "h2", "h3", "h4"),
    "theme": ("aside", "footer", "nav", "style", "svg"),
}
# By the parser's number for each tag, which a node gives without making a string.
KINDS = {LexborHTMLParser("").create_node(tag).tag_id: kind for kind, tags in TAGS.items() for tag in tags}


class Elements:
    """`of` gives those of each kind in TAGS, in the order of the page."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        root = tree.root
        of: dict[str, list[LexborNode]] = {kind: [] for kind in TAGS}
        assert root, "the parser always makes a root"
        lists = {number: of[kind] for number, kind in KINDS.items()}
        for node in root.traverse():
            if (number := node.tag_id) in lists:
                lists[number].append(node)
        self.tree, self.root, self.of = tree, root, of
