"""Tells Twinmap's part of a robots.txt from the owner's, which is kept byte for byte.

Our part lies between two comments, and the last holds a checksum. A part that someone has typed into is theirs.
"""

import re
from codecs import BOM_UTF8

from xxhash import xxh32_hexdigest

START = b"# Start of the part that Twinmap writes"
END = b"# End of the part that Twinmap writes"
PART = re.compile(rb"%s\r?\n(.*?)%s(?: \((\w+)\))?[ \t\r]*\n?" % (START, END), re.DOTALL)
MARKER = re.compile(rb"(?:%s|%s).*\n?" % (START, END))
FIRST_DIRECTIVE = re.compile(rb"^[ \t]*(?!sitemap)(user[- ]?agent)?[\w-]*[ \t]*:", re.IGNORECASE | re.MULTILINE)
SITEMAP_LINE = re.compile(rb"^[ \t]*sitemap[ \t]*:[ \t]*([^\s#]+).*\n?", re.IGNORECASE | re.MULTILINE)
OPEN_TO_ALL = "User-agent: *\nDisallow:"


def joined_with_part(owners: bytes, part: str) -> bytes:
    line_end = b"\r\n" if b"\r\n" in owners else b"\n"
    body = f"{part}\n".encode()
    ours = b"%s\n%s%s (%s)\n" % (START, body, END, checksum(body))
    while owners and not owners.endswith(line_end * 2):
        owners += line_end
    return owners + ours.replace(b"\n", line_end)


def checksum(body: bytes) -> bytes:
    return xxh32_hexdigest(body.replace(b"\r\n", b"\n")).encode()


def split_robots(data: bytes, *, is_as_written: bool = False) -> tuple[bytes, str]:
    """The owner's text, and the rules in our part. `is_as_written` vouches for a part that has no checksum."""
    data, rules = data.removeprefix(BOM_UTF8), ""
    if (part := PART.search(data)) and (is_as_written or is_untouched(part)):
        data = data[: part.start()] + data[part.end() :]
        above, _, last = part[1].replace(b"\r\n", b"\n").rpartition(b"\n\n")
        rules = (part[1] if SITEMAP_LINE.sub(b"", last).strip() else above).decode(errors="replace").strip()
    owners = MARKER.sub(b"", data)
    return owners if owners.strip() else b"", "" if rules.splitlines() == OPEN_TO_ALL.splitlines() else rules


def is_untouched(part: re.Match[bytes]) -> bool:
    """A rule that is typed just below our part belongs to the last group in it."""
    following = FIRST_DIRECTIVE.search(part.string, part.end())
    is_continued = following and not following[1] and FIRST_DIRECTIVE.search(part[1])
    return part[2] == checksum(part[1]) and not is_continued


def text_of(robots: bytes) -> str:
    """As crawlers read it."""
    return robots.decode("utf-8-sig", "replace")
