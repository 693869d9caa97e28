"""Reads what a page declares of itself: <meta> and <link> elements, JSON-LD and microdata."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, json
from selectolax.lexbor import LexborHTMLParser

from ...model.dates import parse_date

ROBOTS = ("robots", "googlebot")
MODIFIED = ("article:modified_time", "og:updated_time", "datemodified", "last-modified", "dcterms.modified")
PUBLISHED = ("article:published_time", "datepublished", "dcterms.created", "date")
# Each selector is tried on every element, and a plain tag's is three times as cheap as an attribute's.
ELEMENTS = "meta:not([name=keywords]), link, base, title, script, time, abbr, frame, iframe, area, ol[itemtype]"


class Metadata:
    """All of it from one pass over the page. Names are in lower case, and each may have several values."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self.values: dict[str, list[str]] = {}
        self.alternates: list[tuple[str, str]] = []  # hreflang and href
        self.breadcrumbs: list[str] = []  # hrefs
        self.embedded: list[str] = []  # the addresses of frames and of an image's areas
        for node in tree.css(ELEMENTS):
            tag, given = node.tag, node.attributes
            if tag == "meta":
                name = given.get("name") or given.get("property") or given.get("http-equiv") or given.get("itemprop")
                self.add((name or "").lower(), given.get("content"))
            elif tag == "link":
                self.read_link(given)
            elif tag == "script":
                if given.get("type") == "application/ld+json":
                    self.read_json(node.text())
            elif tag == "title":
                if node.parent and node.parent.tag in ("head", "body"):  # an SVG has titles too
                    self.add("<title>", node.text())
            elif tag == "base":
                self.add("<base>", given.get("href"))
            elif tag == "ol":
                if (given["itemtype"] or "").endswith("BreadcrumbList"):
                    self.breadcrumbs = [link.attrs.get("href") or "" for link in node.css("a[href]")]
            elif tag in ("time", "abbr"):
                self.read_time(given)
            else:
                self.embedded.append(given.get("src") or given.get("href") or "")

    def read_link(self, given: dict[str, str | None]) -> None:
        for rel in (given.get("rel") or "").lower().split():
            self.add(f"rel:{rel}", given.get("href"))
        if code := given.get("hreflang"):
            self.alternates.append((code, given.get("href") or ""))

    def read_time(self, given: dict[str, str | None]) -> None:
        marks = f"{given.get('itemprop')} {given.get('class')}".lower()
        if "published" in marks or "modified" in marks or "updated" in marks:
            when = given.get("datetime") or given.get("title")
            self.add("datepublished" if "published" in marks else "datemodified", when)

    def add(self, name: str, value: str | None) -> None:
        if value and (value := value.strip()):
            self.values.setdefault(name, []).append(value)

    def first(self, *names: str) -> str:
        for name in names:
            if name in self.values:
                return self.values[name][0]
        return ""

    def read_json(self, text: str) -> None:
        with suppress(DecodeError, RecursionError):
            for thing in things_in(json.decode(text)):
                if thing.get("@type") == "BreadcrumbList":
                    self.breadcrumbs = list(crumbs_in(thing.get("itemListElement")))
                for key in ("dateModified", "datePublished"):
                    if isinstance(thing.get(key), str):
                        self.add(key.lower(), thing[key])

    @property
    def is_noindex(self) -> bool:
        rules = " ".join(value for name in ROBOTS for value in self.values.get(name, ()))
        return not {"noindex", "none"}.isdisjoint(rules.lower().replace(",", " ").replace(";", " ").split())

    @property
    def redirect(self) -> str:
        """Where a refresh leads. One with no address only reloads the page."""
        target = self.first("refresh").replace(",", ";", 1).partition(";")[2].strip()
        if target[:3].lower() == "url":
            target = target.partition("=")[2]
        return target.strip("'\" ")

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
