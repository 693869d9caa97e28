"""Explains the syntax errors in malformed XML and repairs them line for line, so that the rest can still be checked.

An XML parser stops at the first error or blames a later line for it, which is no help with a hand-made file.
"""

import re
from collections.abc import Iterator

from .faults import Faults

TOKEN = re.compile(
    r"""<!--.*?(?:-->|\Z) | <!\[CDATA\[.*?(?:\]\]>|\Z) | <\?[^<>]*+>
    | (?P<doctype><!DOCTYPE[^\[>]*+(?:\[.*?(?:\]\s*+>|\Z)|>)?)
    | <(?P<slash>/?)(?P<name>[A-Za-z_][\w:.-]*+)(?P<rest>(?:"[^"<]*+"|[^<>])*+)(?P<end>>?)
    | (?P<bare><)""",
    re.VERBOSE | re.DOTALL,
)
BAD_CHARACTER = re.compile(
    r"&(?!(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9A-Fa-f]+);)(?:\w++;)?|[\x00-\x08\x0b\x0c\x0e-\x1f]+|[\udc80-\udcff]+"
)
CONTAINER = re.compile(r"(?:.*:)?(?:urlset|sitemapindex|url|sitemap|image|video|news|publication)")
MOST_ERRORS = 1000
MOST_TAGS = 1_000_000  # a few seconds of work; the parser alone judges what follows
DEEPEST = 32


class Repairer:
    def __init__(self, text: str, log: Faults) -> None:
        self.text, self.log = text, log
        self.open: list[tuple[str, int]] = []  # names and lines
        self.errors = 0
        self.line = 1

    def pieces(self) -> Iterator[str]:
        done = 0
        in_value = False  # whether the last tag opened an element that cannot hold others
        for number, token in enumerate(TOKEN.finditer(self.text)):
            if number > MOST_TAGS:
                yield self.text[done:]
                return
            between = self.text[done : token.start()]
            yield self._characters(between)
            if token["name"]:
                yield self._tag(token, in_value and bool(between.strip()))
                in_value = not (token["slash"] or token["rest"].endswith("/") or CONTAINER.fullmatch(token["name"]))
            else:
                yield self._other(token)
            done = token.end()
            if self.errors >= MOST_ERRORS or len(self.open) > DEEPEST:
                self.log.error("malformed", self.line, "the XML is too broken to read past this line")
                break
        else:
            yield self._characters(self.text[done:].rstrip())
            if self.open:
                message = f"the file ends before </{self.open[-1][0]}>"
                self._report(self.line, message, "add the closing tags, or find out what cut the file short")
        yield from (f"</{name}>" for name, _ in reversed(self.open))

    def _report(self, line: int, message: str, hint: str, kind: str = "malformed") -> None:
        self.errors += 1
        self.log.error(kind, line, message, hint)

    def _characters(self, text: str) -> str:
        start, done = self.line, 0

        def repair(match: re.Match[str]) -> str:
            nonlocal done
            self.line += text.count("\n", done, match.start())
            done, found = match.start(), match[0]
            if found == "&":
                self._report(self.line, "a bare & starts an entity in XML", "write &amp;")
            elif found[0] == "&":
                self._report(self.line, f"XML has no entity {found[:40]}", "write the character itself, or &amp; for &")
            elif found[0] < " ":
                self._report(self.line, f"XML forbids the control character {found[0]!r}", "remove it")
            else:
                self._report(self.line, "this line is not UTF-8", "save the file as UTF-8", "encoding")
            return "&amp;" + found[1:] if found[0] == "&" else "" if found[0] < " " else "_"

        result = BAD_CHARACTER.sub(repair, text, count=MOST_ERRORS)
        self.line = start + text.count("\n")
        return result

    def _other(self, token: re.Match[str]) -> str:
        text, line = token[0], self.line
        self.line += text.count("\n")
        if token["bare"]:
            self._report(line, "a bare < starts a tag in XML", "write &lt;, or %3C in a URL")
            return "%3C"
        if token["doctype"]:
            hint = "remove it; its entities were not expanded"
            self._report(line, "a sitemap has no DOCTYPE", hint, "doctype")
        elif re.match(r"<\?xml\s", text) and token.start():
            before = self.text[: min(token.start(), 4096)].strip()
            what = "a comment" if before.startswith("<!--") else "text" if before else "white space"
            self._report(line, f"{what} comes before the XML declaration", "<?xml must be the file's first characters")
        elif text.startswith("<!--") and not text.endswith("-->"):
            self._report(line, "this comment is never closed", "end it with -->")
        elif text.startswith("<!--") and "--" in text[4:-2]:
            self._report(line, "a comment cannot hold --", "remove the double hyphen")
        else:
            return text
        return "\n" * text.count("\n")

    def _tag(self, token: re.Match[str], after_value: bool) -> str:
        name, line = token["name"], self.line
        rest = self._characters(token["rest"])
        newlines = "\n" * (self.line - line)
        if not token["end"]:
            self._report(line, f"the tag <{token['slash']}{name} has no >", "add it")
            rest = newlines
        names = [name for name, _ in self.open]
        if after_value and names and name == names[-1] and not token["slash"]:
            self._report(line, f"<{name}> is closed by another <{name}>", f"write </{name}>")
            return f"</{self.open.pop()[0]}>{newlines}"
        if token["slash"]:
            if name in names:
                return self._close_down_to(names.index(name) + 1) + f"</{self.open.pop()[0]}>{newlines}"
            if after_value and names:
                self._report(line, f"<{names[-1]}> is closed by </{name}>", "the two names must match, in case too")
                return f"</{self.open.pop()[0]}>{newlines}"
            self._report(line, f"</{name}> closes nothing", f"remove it, or add <{name}>")
            return newlines
        closed = self._close_down_to(names.index(name) if name in names else len(names) - after_value)
        if not rest.endswith("/"):
            self.open.append((name, line))
        return f"{closed}<{name}{rest}>"

    def _close_down_to(self, depth: int) -> str:
        tags = ""
        while len(self.open) > max(depth, 0):
            name, line = self.open.pop()
            self._report(line, f"<{name}> is never closed", f"add </{name}>")
            tags += f"</{name}>"
        return tags


def repaired(data: bytes, log: Faults) -> tuple[bytes, bool]:
    """Also says whether it broke off before its end."""
    result, repairer = bytearray(), Repairer(data.decode("utf-8-sig", "surrogateescape"), log)
    for piece in repairer.pieces():
        result += piece.encode(errors="replace")
    # The parser starts at the first tag or not at all. What came before is reported apart.
    start = max(result.find(b"<"), 0)
    result[:start] = b"\n" * result.count(b"\n", 0, start)
    return bytes(result), bool(repairer.open)
