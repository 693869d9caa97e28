"""Reads what a page declares of itself: <meta> and <link> elements, JSON-LD and microdata."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, json
from turbohtml import Document, Element

from ...model.dates import parse_date
from ...model.plaintext import clean_line

ROBOTS = ("robots", "googlebot")
MODIFIED = ("article:modified_time", "og:updated_time", "datemodified", "last-modified", "dcterms.modified")
PUBLISHED = ("article:published_time", "datepublished", "dcterms.created", "date")


class Head:
    """What <title>, <base>, <meta> and <link> say. Names are in lower case, and each may have several values."""

    def __init__(self, tree: Document) -> None:
        self.values: dict[str, list[str]] = {}
        self.alternates: list[tuple[str, str]] = []  # hreflang and href
        for node in tree.select("head > title, body > title"):  # an SVG has titles too
            self.add("<title>", node.text)
        for node in tree.select("base"):
            self.add("<base>", node.attr("href"))
        for node in tree.select("link"):
            for rel in (node.attr("rel") or "").lower().split():
                self.add(f"rel:{rel}", node.attr("href"))
                if rel == "alternate" and (code := node.attr("hreflang")):
                    self.alternates.append((code, node.attr("href") or ""))
        for node in tree.select("meta"):
            if name := node.attr("name") or node.attr("property") or node.attr("http-equiv") or node.attr("itemprop"):
                name = name.lower()
                if name != "refresh" or is_for_all(node, tree):
                    self.add(name, node.attr("content"))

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
    def is_noindex(self) -> bool:
        rules = " ".join(value for name in ROBOTS for value in self.values.get(name, ()))
        return not {"noindex", "none"}.isdisjoint(rules.lower().replace(",", " ").replace(";", " ").split())

    @property
    def redirect(self) -> str:
        return refresh_target(self.first("refresh"))


def refresh_target(content: str) -> str:
    """Where a refresh leads. One with no address only reloads the page."""
    target = content.lstrip("0123456789. ")[1:].strip()
    name, equals, rest = target.partition("=")
    return (rest if equals and name.strip().lower() == "url" else target).strip("'\" ")


def is_for_all(refresh: Element, tree: Document) -> bool:
    """A refresh within <noscript> moves few visitors, unless a script sends the others to the same place."""
    if not refresh.matches("noscript > *"):
        return True
    target = refresh_target(refresh.attr("content") or "")
    return any(target in script.text for script in tree.select("script"))


class Metadata(Head):
    """Adds the breadcrumbs and dates of JSON-LD and microdata."""

    def __init__(self, tree: Document) -> None:
        super().__init__(tree)
        self.breadcrumbs: list[str] = []  # hrefs
        for node in tree.select("script[type='application/ld+json']"):
            self.read_json(node.text)
        for node in tree.select("ol[itemtype$=BreadcrumbList]"):
            self.breadcrumbs = [link.attr("href") or "" for link in node.select("a[href]")]
        for node in tree.select("time") + tree.select("abbr"):
            self.read_time(node)

    def read_time(self, node: Element) -> None:
        marks = f"{node.attr('itemprop')} {node.attr('class')}".lower()
        if "published" in marks or "modified" in marks or "updated" in marks:
            when = node.attr("datetime") or node.attr("title")
            self.add("datepublished" if "published" in marks else "datemodified", when)

    def read_json(self, text: str) -> None:
        with suppress(DecodeError, RecursionError):
            for thing in things_in(json.decode(text)):
                if thing.get("@type") == "BreadcrumbList":
                    self.breadcrumbs = list(crumbs_in(thing.get("itemListElement")))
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


def things_in(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, list):
        for item in data:
            yield from things_in(item)
    elif isinstance(data, dict):
        yield data
        yield from things_in([data.get("@graph"), data.get("breadcrumb")])


def crumbs_in(items: Any) -> Iterator[str]:
    listed = [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
    for item in sorted(listed, key=lambda item: str(item.get("position", "")).zfill(9)):
        target = item.get("item")
        target = target.get("@id") or target.get("url") if isinstance(target, dict) else target
        if isinstance(target, str):
            yield target
