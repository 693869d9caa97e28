"""Makes any text fit for a title or a description: one clean line, cut at a natural place."""

import re
import unicodedata

# What XML forbids, and the other control characters; tabs and line ends are left to the caller.
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
SENTENCE_END = re.compile(
    r"""[.!?؟۔।։።…](?<!\b[A-Za-zа-я]\.)(?<!\bvs\.)(?<!\b[DM]r\.)["'”’»)]*(?=\ [^a-zа-я]|$) | [。！？][」』”）]*""",
    re.VERBOSE,
)
_ENTITY = re.compile(r"&(#)?\w{1,32};", re.ASCII)
_UNSPACED_PAUSE = re.compile(".*[，、；：]")


def clean_line(text: str) -> str:
    """One line in NFC, without anything that XML forbids. Markup is left as it is."""
    if not text.isprintable() or "  " in text:
        text = " ".join(text.split())
        if not text.isprintable():
            text = " ".join(FORBIDDEN.sub("", text).split())
    return unicodedata.normalize("NFC", text.strip())


def without_entities(text: str) -> str:
    """Exporters write "&#8211;" in front matter. Only a whole entity counts, so that "a=1&copy=2" stays."""
    if "&" not in text or ";" not in text:
        return text
    from html import unescape
    from html.entities import html5

    return clean_line(_ENTITY.sub(lambda one: unescape(one[0]) if one[1] else html5.get(one[0][1:], one[0]), text))


def shorten(text: str, limit: int = 160) -> str:
    """At most `limit` characters, ending with a sentence if a fair part is left, else with a word and an ellipsis."""
    if len(text) <= limit:
        return text
    ends = [end for found in SENTENCE_END.finditer(text, limit // 3, limit + 2) if (end := found.end()) <= limit]
    if ends:
        return text[: ends[-1]]
    cut = text.rfind(" ", 0, limit)
    if cut < limit * 3 // 4 and (pause := _UNSPACED_PAUSE.match(text, 0, limit)):
        cut = max(cut, pause.end() - 1)
    if cut < limit // 2:
        cut = limit - 1
        while cut > 1 and unicodedata.category(text[cut]).startswith("M"):  # a mark stays with its letter
            cut -= 1
    bracket = max(text.rfind("(", 0, cut), text.rfind("（", 0, cut))
    if bracket > max(limit // 2, text.rfind(")", 0, cut), text.rfind("）", 0, cut)):
        cut = bracket
    return text[:cut].rstrip(" ,;:.-–—，、；：،") + "…"
