"""Checks that a server labels a sitemap rightly and lets crawlers fetch it again cheaply."""

from ...model.wording import quoted
from ...sources.fetch.source import ACCEPT_GZIP, Reply, Source
from ..findings import Log


def check_media_type(url: str, reply: Reply, is_xml: bool, log: Log) -> None:
    media_type = reply.headers.get("content-type", "").partition(";")[0].strip().lower()
    if url.endswith(".gz"):
        right = ["application/gzip", "application/x-gzip"]
        if "content-encoding" in reply.headers:
            message = "a .gz file is sent with Content-Encoding, so clients unpack it at different times"
            log.warning("http", 0, message, "send the file as it is, without that header")
    else:
        right = ["application/xml", "text/xml"] if is_xml else ["text/plain"]
    if media_type not in right:
        log.warning("http", 0, f"the Content-Type is {quoted(media_type)}", f"send {right[0]}")


def check_caching(url: str, reply: Reply, server: Source, log: Log) -> None:
    """`reply` answered a request that accepted gzip. Costs up to two more requests."""
    etag, modified = reply.headers.get("etag"), reply.headers.get("last-modified")
    if not (validator := etag or modified):
        log.findings.remark("http", "The sitemap has no ETag or Last-Modified, so crawlers download it every time.")
    elif validator.isprintable():
        condition = "If-None-Match" if etag else "If-Modified-Since"
        with server.open(url, 0, {condition: validator, **ACCEPT_GZIP}) as again:
            if again.status == 200:
                log.warning("http", 0, f"{condition} is ignored", "answer 304 while the sitemap is unchanged")
    if "gzip" not in reply.headers.get("content-encoding", "") or url.endswith(".gz"):
        return
    if "accept-encoding" not in reply.headers.get("vary", "").lower():
        log.warning("http", 0, "the answer is compressed but has no Vary header for it", "send Vary: Accept-Encoding")
    if etag and not etag.startswith("W/"):
        with server.open(url, 0) as plain:
            if plain.headers.get("etag") == etag and "content-encoding" not in plain.headers:
                log.warning("http", 0, "the gzip and plain forms share one strong ETag", "give each its own")
