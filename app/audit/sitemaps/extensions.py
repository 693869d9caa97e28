"""Checks Google's image, video and news elements."""

import re
from datetime import UTC, datetime

from lxml import etree

from ...model.protocol import IMAGE_NS, MAX_VIDEO_DESCRIPTION, MAX_VIDEO_SECONDS, MAX_VIDEO_TITLE, NEWS_NS, VIDEO_NS
from ...model.wording import quoted
from ..findings import Log
from .urls import check_url

IMAGE_LOC = f"{{{IMAGE_NS}}}loc"
DEPRECATED_IMAGE_TAGS = {f"{{{IMAGE_NS}}}{name}": name for name in ("caption", "geo_location", "title", "license")}
# The forms on which W3C Datetime and the sitemap schema agree.
DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-](?:0\d|1[0-4]):[0-5]\d))?", re.ASCII)


def stripped_text(element: etree._Element) -> str:
    return (element.text or "").strip(" \t\r\n")


def parse_date(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text) if DATE.fullmatch(text) else None
    except ValueError:
        return None
    return moment if moment is None or moment.tzinfo else moment.replace(tzinfo=UTC)


def check_image(image: etree._Element, log: Log) -> None:
    locs = 0
    for child in image:
        if child.tag == IMAGE_LOC:
            locs += 1
            check_url(stripped_text(child), child.sourceline, log, "image")
        elif name := DEPRECATED_IMAGE_TAGS.get(str(child.tag)):
            log.warning("image", child.sourceline, f"<image:{name}> is deprecated", "keep only <image:loc>")
    if locs != 1:
        log.error("image", image.sourceline, "<image:image> needs exactly one <image:loc>")


def check_video(video: etree._Element, page: str | None, log: Log) -> None:
    parts = _parts(video, "video", VIDEO_NS, ("thumbnail_loc", "title", "description"), log)
    if "content_loc" not in parts and "player_loc" not in parts:
        log.error("video", video.sourceline, "the video has neither <video:content_loc> nor <video:player_loc>")
    longest = {"title": MAX_VIDEO_TITLE, "description": MAX_VIDEO_DESCRIPTION}
    for name, part in parts.items():
        text, line = stripped_text(part), part.sourceline
        if name in ("thumbnail_loc", "content_loc", "player_loc"):
            if (url := check_url(text, line, log, "video")) and url == page:
                log.error("video", line, f"<video:{name}> is the page's own URL", "give the video's address")
        elif name in longest and len(text) > longest[name]:
            log.error("video", line, f"<video:{name}> has {len(text):,} characters; the limit is {longest[name]:,}")
        elif name == "duration" and not (re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= MAX_VIDEO_SECONDS):
            log.error("video", line, f"the duration is {quoted(text)}", f"give 1 to {MAX_VIDEO_SECONDS} seconds")
        elif name == "price" and not re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", text):
            log.warning("video", line, f"the price {quoted(text)} is no number", "write it as 1.99, or remove it")


def check_news(news: etree._Element, log: Log) -> None:
    language = _parts(news, "news", NEWS_NS, ("name", "language", "publication_date", "title"), log).get("language")
    if language is not None and not re.fullmatch("[a-z]{2,3}|zh-cn|zh-tw", text := stripped_text(language), re.I):
        log.error("news", language.sourceline, f"<news:language> is {quoted(text)}", "write a code such as en or zh-cn")


def _parts(
    element: etree._Element, kind: str, namespace: str, required: tuple[str, ...], log: Log
) -> dict[str, etree._Element]:
    """An extension's elements by name, with the required ones checked for a value."""
    parts = {etree.QName(part).localname: part for part in element.iterdescendants(f"{{{namespace}}}*")}
    for name in required:
        if name not in parts:
            log.error(kind, element.sourceline, f"<{kind}:{name}> is missing")
        elif not stripped_text(parts[name]):
            log.error(kind, parts.pop(name).sourceline, f"<{kind}:{name}> is empty")
    for name in ("publication_date", "expiration_date"):
        # Google also takes a time without seconds here.
        if name in parts and not parse_date(
            re.sub(r"(T\d\d:\d\d)(?=[Z+-])", r"\1:00", text := stripped_text(parts[name]))
        ):
            log.error(kind, parts[name].sourceline, f"<{kind}:{name}> is {quoted(text)}", "write it as 2026-01-02")
    return parts
