"""Makes a safe tree from a dialect's HTML."""

import re
from functools import partial

import nh3

from ...model.plaintext import FORBIDDEN
from ...model.urls import EXTERNAL
from ..commonmark import mend_unclosed_tags
from ..complexity import check_html
from ..document import SAFE_TAGS, Element, parse_html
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
_CELL_STYLE = re.compile(r'<(t[hd]) style="text-align: (\w+);?"')
_OTHER_SCHEME = re.compile(r'="(?!https?://)[^"/]*:')
_PAGE_TAG = re.compile(r"</?(?:html|head|body)\b[^<>]*>", re.IGNORECASE)
_NUMBERED = re.compile(r"&#(?:[xX]0*+([0-9a-fA-F]{1,4}+)(?![0-9a-fA-F])|0*+([0-9]{1,5}+)(?![0-9]));?")
_MAY_START_CONTROL = bytes([*range(9), 11, 12, *range(14, 32), 0x7F, 0xC2, 0xED, 0xEF])  # in UTF-8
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


def safe_tree(html: str, trust: bool, has_raw_html: bool) -> tuple[Element, list[str]]:
    """The <body>, and the addresses that visitors cannot follow. CommonMark's own markup is safe but for those."""
    if "<table" in html:
        html = _CELL_STYLE.sub(r'<\1 class="align-\2"', html)
    html = without_controls(html)  # first, since dropping one from a sanitized address could complete "javascript:"
    has_schemes = bool(_OTHER_SCHEME.search(html))
    refused = _refused_addresses(parse_html(html), trust) if has_schemes else []
    if trust:
        html = _PAGE_TAG.sub("", html)
    elif has_raw_html or has_schemes or "<input" in html:
        html = _sanitize(html)
    body = parse_html(html)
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


def has_controls(html: str) -> bool:
    data = html.encode(errors="surrogatepass")  # a third of the time that searching the text takes
    return len(data.translate(None, _MAY_START_CONTROL)) < len(data) and bool(FORBIDDEN.search(html))


def without_controls(html: str) -> str:
    if has_controls(html):
        html = mend_unclosed_tags(FORBIDDEN.sub("", html))
        check_html(html)
    return _NUMBERED.sub(_allowed_entity, html) if "&" in html else html


def _allowed_entity(found: re.Match[str]) -> str:
    number = int(found[1], 16) if found[1] else int(found[2])
    is_windows_letter = 0x80 <= number <= 0x9F  # as HTML reads them
    return "\ufffd" if FORBIDDEN.match(chr(number)) and not is_windows_letter else found[0]
