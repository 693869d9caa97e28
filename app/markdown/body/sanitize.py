"""Makes a safe tree from a document."""

import re
from functools import partial

import nh3

from ...model.urls import EXTERNAL
from ..document import Document
from ..elements import SAFE_TAGS, Element, check_depth, parse_html
from ..source import GAP

_ATTRIBUTES = {
    "*": {"id", "class", "title", "lang", "dir", "align"},
    "a": {"href", "name", "hreflang", "download"},
    "img": {"src", "srcset", "sizes", "alt", "width", "height", "loading"},
    "source": {"src", "srcset", "sizes", "type", "media"},
    "video": {"src", "poster", "controls", "loop", "muted", "playsinline", "width", "height"},
    "audio": {"src", "controls", "loop"},
    "track": {"src", "kind", "srclang", "label", "default"},
    "input": {"checked"},
    "details": {"open"},
    "ol": {"start", "reversed", "type"},
    "li": {"value"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
    "time": {"datetime"},
}
_PLAIN_VALUE = r'"(?:[^"<&]++|&(?:amp|quot|lt|gt|#x27);)*+"'  # any other entity could spell the colon of a scheme
_ALLOWED_TAGS = [
    rf"(?:{'|'.join(sorted(tags))})(?: (?:{'|'.join(sorted(_ATTRIBUTES['*'] | own))})={_PLAIN_VALUE})*+(?: /)?>"
    for tags, own in (
        ({"a"}, _ATTRIBUTES["a"]),
        (SAFE_TAGS - {"input"}, set[str]()),
        ({"img"}, _ATTRIBUTES["img"]),
        ({"ol"}, _ATTRIBUTES["ol"]),
    )
]
# Finds a "<" that opens neither a comment nor an allowed tag in its plainest spelling. Nine real pages in ten have
# none, and the sanitizer takes four times as long as parsing.
_MAY_NEED_CLEANING = re.compile(rf"<(?!/[a-z][a-z1-6]*+>|(?:p|li|code)>|{'|'.join(_ALLOWED_TAGS)}|!--)").search
_OTHER_SCHEME = re.compile(r'="(?!https?://)[^"/]*:')
_PAGE_TAG = re.compile(r"</?(?:html|head|body)\b[^<>]*>", re.IGNORECASE)
_ENTITIES = re.compile(r"(?:&[^&<]*+){1,1000}+")


def _is_embedded_image(tag: str, name: str, value: str) -> bool:
    return (tag, name) == ("img", "src") and value[:11].lower() == "data:image/"


def _without_other_data(tag: str, name: str, value: str) -> str | None:
    is_data = name in ("href", "src", "poster") and "".join(value.partition(":")[0].split()).lower() == "data"
    return None if is_data and ":" in value and not _is_embedded_image(tag, name, value) else value


_cleaner = partial(
    nh3.Cleaner,
    tags=set(SAFE_TAGS),
    attributes=_ATTRIBUTES,
    tag_attribute_values={"input": {"type": {"checkbox"}}},
    link_rel=None,
)
_CLEANER = _cleaner()
# Calls back for every attribute, so it is kept for the pages that need it.
_DATA_CLEANER = _cleaner(url_schemes=nh3.ALLOWED_URL_SCHEMES | {"data"}, attribute_filter=_without_other_data)


def safe_tree(document: Document) -> tuple[Element, list[str]]:
    """The <body> to publish, and the addresses that visitors cannot follow. Only trust keeps what is hidden."""
    html, trust = document.html, document.trust
    has_schemes = bool(_OTHER_SCHEME.search(html))
    refused = _refused_addresses(document.seen, trust) if has_schemes else []
    if trust and (document.has_unseen or _PAGE_TAG.search(html)):
        body = document.tree_of(_PAGE_TAG.sub("", html))
    elif not trust and (has_schemes or document.has_unseen or _MAY_NEED_CLEANING(html)):
        body = parse_html(_sanitize(document.seen_html()))
        check_depth(body, html)
    else:
        body = document.take_seen()
    for image in body.xpath(".//img[not(@src or @srcset)]") if refused and not trust else ():
        image.tag, image.text = "span", f"{image.get('alt', '')} {GAP}".lstrip()
        image.attrib.clear()
    return body, refused


def _refused_addresses(body: Element, trust: bool) -> list[str]:
    refused = []
    for element in body.iter("a", "img", "video", "audio", "source"):
        name = "href" if element.tag == "a" else "src"
        address = element.get(name, "").strip()
        scheme = address.partition(":")[0].lower() if EXTERNAL(address) and address[0] != "/" else "https"
        is_kept = trust or scheme in nh3.ALLOWED_URL_SCHEMES or _is_embedded_image(str(element.tag), name, address)
        if len(scheme) == 1 or scheme == "file" or not is_kept:  # one letter is a disk
            refused.append(address)
    return list(dict.fromkeys(refused))


def _sanitize(html: str) -> str:
    # nh3 copies a run of text at each entity in it. Comments, which it then drops, keep the runs short.
    if len(html) > 50_000:
        html = _ENTITIES.sub(lambda run: f"{run[0]}<!---->" if html.startswith("&", run.end()) else run[0], html)
    return (_DATA_CLEANER if "data:image/" in html else _CLEANER).clean(html)
