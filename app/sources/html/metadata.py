"""Reads what a page declares of itself: in its headers, its <meta> and <link> elements, and structured data."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import turbohtml
from turbohtml import Document, Element

from ...model.dates import parse_date
from ...model.indexing import AGENTS, rules_in
from ...model.text.plaintext import clean_line

MODIFIED = ("article:modified_time", "og:updated_time", "datemodified", "last-modified", "dcterms.modified")
PUBLISHED = ("article:published_time", "datepublished", "dcterms.created", "date")
CANONICAL_HEADER = re.compile(r"""<([^<>]*)>[^<]*?\brel\s*=\s*["']?canonical""", re.IGNORECASE)


class Head:
    """What the headers, <title>, <base>, <meta> and <link> say. Names are in lower case, and may have several values.

    A file that is no page has only headers.
    """

    def __init__(self, tree: Document | None, headers: Mapping[str, str] = {}) -> None:
        self.values: dict[str, list[str]] = {}
        self.alternates: list[tuple[str, str]] = []  # hreflang and href
        self.redirect = ""
        self.add("robots", headers.get("x-robots-tag"))
        for href in CANONICAL_HEADER.findall(headers.get("link", "")):
            self.add("rel:canonical", href)
        if tree is not None:
            self.read(tree)

    def read(self, tree: Document) -> None:
        for node in tree.select("head > title, body > title"):  # an SVG has titles too
            self.add("<title>", node.text)
        for node in tree.select("base"):
            self.add("<base>", node.attr("href"))
        for node in tree.select("link"):
            for rel in (node.attr("rel") or "").lower().split():
                if rel != "canonical" or node.matches("head > *"):
                    self.add(f"rel:{rel}", node.attr("href"))
                if rel == "alternate" and (code := node.attr("hreflang")):
                    self.alternates.append((code, node.attr("href") or ""))
        for node in tree.select("meta"):
            if (node.attr("http-equiv") or "").lower() == "refresh":
                self.redirect = self.redirect or refresh_target(node, tree)
            elif name := node.attr("name") or node.attr("property") or node.attr("http-equiv") or node.attr("itemprop"):
                self.add(name.strip().lower(), node.attr("content"))

    def add(self, name: str, value: str | None) -> None:
        if value and (value := value.strip()):
            self.values.setdefault(name, []).append(value)

    def first(self, *names: str) -> str:
        for name in names:
            if name in self.values:
                return self.values[name][0]
        return ""

    @property
    def title(self) -> str:
        return clean_line(self.first("<title>")[:1000])

    @property
    def robots_rules(self) -> set[str]:
        return rules_in("\n".join(rules for name in self.values.keys() & AGENTS for rules in self.values[name]))


def refresh_target(refresh: Element, tree: Document) -> str:
    """Where a refresh leads. One within <noscript> moves few visitors, unless a script sends the others there too."""
    _, target = turbohtml.parse(refresh.html).meta_refresh() or (0, "")
    is_for_all = not refresh.matches("noscript > *") or any(target in script.text for script in tree.select("script"))
    return target if is_for_all else ""


class Metadata(Head):
    """Adds the breadcrumbs and dates of JSON-LD, microdata and RDFa."""

    def __init__(self, tree: Document, headers: Mapping[str, str], data: bytes) -> None:
        super().__init__(tree, headers)
        self.breadcrumbs: list[str] = []  # hrefs
        if b"BreadcrumbList" in data or tree.select("script[type='application/ld+json']"):  # few pages have either
            with suppress(RecursionError):
                found = tree.structured_data()
                for thing in things_in([found.json_ld, as_json(found.microdata), as_json(found.rdfa)]):
                    self.read_thing(thing)
        for node in tree.select("time") + tree.select("abbr"):
            self.read_time(node)

    def read_time(self, node: Element) -> None:
        marks = f"{node.attr('itemprop')} {node.attr('class')}".lower()
        if "published" in marks or "modified" in marks or "updated" in marks:
            when = node.attr("datetime") or node.attr("title")
            self.add("datepublished" if "published" in marks else "datemodified", when)

    def read_thing(self, thing: dict[str, Any]) -> None:
        if "BreadcrumbList" in str(thing.get("@type")):
            self.breadcrumbs = list(crumbs_in(thing.get("itemListElement"))) or self.breadcrumbs
        for key in ("dateModified", "datePublished"):
            if isinstance(thing.get(key), str):
                self.add(key.lower(), thing[key])

    def date(self, names: tuple[str, ...], zone: str) -> str:
        """A list of articles gives several dates under one name, and none of them is its own."""
        for name in filter(self.values.__contains__, names):
            with suppress(ValueError):
                dates = [parse_date(value[:60], zone) for value in self.values.get(name, ())]
                if len({date[:10] for date in dates}) == 1 and dates[0] >= "1970-01-02":
                    return dates[0]
        return ""


def as_json(value: Any) -> Any:
    """Items of microdata or RDFa as JSON-LD would give them."""
    if isinstance(value, list):
        return as_json(value[0]) if len(value) == 1 else list(map(as_json, value))
    if isinstance(value, str):
        return value
    own = {"@type": value.type, "@id": getattr(value, "id", None) or getattr(value, "resource", None)}
    return own | {name.rpartition("/")[2]: as_json(inner) for name, inner in value.properties.items()}


def things_in(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, list):
        for item in data:
            yield from things_in(item)
    elif isinstance(data, dict):
        yield data
        yield from things_in([data.get("@graph"), data.get("breadcrumb")])


def crumbs_in(items: Any) -> Iterator[str]:
    for item in sorted(things_in(items), key=lambda item: str(item.get("position", "")).zfill(9)):
        target = item.get("item")
        target = target.get("@id") or target.get("url") if isinstance(target, dict) else target
        if isinstance(target, str):
            yield target
