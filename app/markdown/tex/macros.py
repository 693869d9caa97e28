"""Expands the macros of a site and of a page.

math-core could, but it bounds only the number of steps: a macro that doubles its argument ends the whole process.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from .reading import LONGEST, Unconvertible, argument, check_length

DEFINING = r"\\(?P<verb>(?:re)?newcommand|providecommand|DeclareMathOperator|g?def)(?![A-Za-z])"
_DEFINITION = re.compile(
    DEFINING + r"(?P<star>\*?)\s*+(?P<brace>\{\s*+)?\\(?P<name>[A-Za-z]++)\s*+(?(brace)\})"
    r"(?:\s*+\[(?P<count>\d)\](?:\s*+\[(?P<default>[^\]]*+)\])?|(?P<parameters>(?:#\d)*+))(?=\s*+[{\\])"
)
_COMMAND = re.compile(r"\\(?:([A-Za-z]++)|.)|(?<!\S)%[^\n]*+(?=\n)")
_OPTION = re.compile(r"\s*+\[([^\]]*+)\]")
_PARAMETER = re.compile(r"(?<!\\)#([1-9])")
# In \frac\a\b, each macro is one argument, however much it stands for.
_AWAITS_ARGUMENT = re.compile(
    r"(?:[\^_]|\\(?:sqrt|vec|bar|d?dot|(?:wide)?(?:hat|tilde)|(?:over|under)[a-z]++|math[a-z]++|boxed|cancel)"
    r"|\\[cdt]?(?:frac|binom)\s*+(?:\w|\\[A-Za-z]++|\{(?:[^{}]|\{[^{}]*+\})*+\})?)\s*+$"
)
_MOST_STEPS = 300  # for one formula
_PAGE_BUDGET = 200_000  # characters that macros may add


class Macro(NamedTuple):
    body: str
    arguments: int
    default: str | None = None  # of an optional first argument


class Macros:
    """Those in force as a page is read. Its first definition of each name holds from its top, so also in its title."""

    def __init__(self, of_site: Mapping[str, str], formulas: Iterable[str]) -> None:
        self.known = {
            name: Macro(body, int(max(_PARAMETER.findall(body), default=0))) for name, body in of_site.items()
        }
        self.budget = _PAGE_BUDGET
        for tex in reversed(list(filter(_DEFINITION.search, formulas))):
            with suppress(Unconvertible):
                check_length(tex)
                for found in reversed(list(_DEFINITION.finditer(tex))):
                    self.define(found)

    def define(self, found: re.Match[str]) -> int:
        """Gives the place where the definition ends."""
        body, end = argument(found.string, found.end())
        if found["verb"] == "DeclareMathOperator":
            body = rf"\operatorname{found['star']}{{{body}}}"
        arguments = int(found["count"] or found["parameters"].count("#"))
        self.known[found["name"]] = Macro(body, arguments, found["default"])
        return end

    def expand(self, tex: str) -> str:
        """The formula without its definitions, and with each macro's text in its place."""
        check_length(tex)
        at = steps = 0
        while found := _COMMAND.search(tex, at):
            at = found.start()
            if definition := _DEFINITION.match(tex, at):
                tex = tex[:at] + tex[self.define(definition) :]
            elif macro := self.known.get(found[1]):
                text, end = _applied(macro, tex, found.end())
                self.budget -= len(text) + 1
                if (steps := steps + 1) > _MOST_STEPS or self.budget < 0 or len(tex) + len(text) > LONGEST:
                    raise Unconvertible("a macro uses itself, or the macros stand for too much")
                is_argument = _AWAITS_ARGUMENT.search(tex, max(0, at - 200), at)
                tex = _joined(tex[:at], f"{{{text}}}" if is_argument else text, tex[end:])
            else:
                at = found.end()
        return tex.strip()


def _applied(macro: Macro, tex: str, end: int) -> tuple[str, int]:
    """The macro's text with the arguments that follow `end`, and where they end."""
    given = []
    if macro.default is not None:
        option = _OPTION.match(tex, end)
        given.append(option[1] if option else macro.default)
        end = option.end() if option else end
    while len(given) < macro.arguments:
        text, end = argument(tex, end)
        given.append(text)
    parts = _PARAMETER.split(macro.body)
    parts[1::2] = [given[int(number) - 1] if int(number) <= len(given) else "#" for number in parts[1::2]]
    return _joined(*parts), end


def _joined(*parts: str) -> str:
    r"""Keeps "\pi" and "r" from becoming "\pir"."""
    return "".join(f"{part} " if re.search(r"\\[A-Za-z]++\Z", part[-40:]) else part for part in parts)
