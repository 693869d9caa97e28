"""Takes the scripts out of an SVG or XML file, which a browser would run with the site's rights."""

import re
from typing import Any

from lxml import etree

from ..model.problems import Failure, error
from ..model.protocol import XHTML_NS

ENDINGS = (".svg", ".xml", ".xsl", ".xslt", ".rss", ".atom", ".rdf", ".mml")
ACTIVE = frozenset(
    ("script", "handler", "listener", "iframe", "frame", "embed", "object", "applet", "meta", "base", "form")
)
SVG_NS = "http://www.w3.org/2000/svg"
SCRIPT_URL = re.compile(
    r"(?:^|;)(?:javascript:|vbscript:|data:(?!image/(?:png|jpe?g|gif|webp|avif)|font/|application/(?:x-)?font))", re.I
)


class NothingOutside(etree.Resolver):
    """Drawing programs name the standard DTD, which must be neither fetched nor missed."""

    def resolve(self, system_url: str | None, public_id: str | None, context: Any) -> Any:
        return self.resolve_string("", context)


def inert(data: bytes, path: str) -> bytes:
    """The same bytes, if they hold nothing that could run."""
    # Browsers apply the defaults that a file declares for attributes, so they are checked too.
    parser = etree.XMLParser(resolve_entities="internal", huge_tree=True, attribute_defaults=True)
    parser.resolvers.add(NothingOutside())
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as fault:
        message = f"the file is not well-formed XML, so it cannot be checked for scripts: {fault.msg}"
        raise Failure(error("svg", path, message, "export it again", fault.lineno or 0)) from None
    changed = any(
        isinstance(node, etree._ProcessingInstruction) and node.target == "xml-stylesheet"
        for node in root.itersiblings(preceding=True)
    )
    for element in list(root.iter(etree.Element)):
        namespace, _, tag = str(element.tag).lstrip("{").rpartition("}")
        if namespace not in (SVG_NS, XHTML_NS, "http://www.w3.org/1998/Math/MathML"):
            continue
        if tag.lower() in ACTIVE or element.get("attributeName", "").lower().startswith("on"):
            element.clear(keep_tail=True)
            element.tag, changed = f"{{{SVG_NS}}}metadata", True
        for name, value in element.items():
            if name.rpartition("}")[2].lower().startswith("on") or SCRIPT_URL.search(re.sub(r"[\x00-\x20]", "", value)):
                del element.attrib[name]
                changed = True
    return etree.tostring(root, encoding="utf-8") if changed else data
