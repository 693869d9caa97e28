"""Expands mdBook's includes and pymdown's snippets. As in those tools, this comes before parsing, so also in code."""

import posixpath
import re
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from textwrap import dedent

from msgspec import Struct
from msgspec.structs import replace

from ..model.problems import Problem, warning
from .complexity import too_much
from .signs import may_have_includes
from .source import GAP
from .surroundings import Refused, Surroundings

MOST_INCLUDES = 1_000
MOST_CHARACTERS = 10_000_000
_DEEPEST = 10
_HINT = "name a file within the site's folder that is neither hidden nor excluded"

_MDBOOK = re.compile(r"(\\?)\{\{\s*+#(?:rustdoc_)?include\s++([^{}\n]++)\}\}")
_ANCHOR = re.compile(r"ANCHOR(?P<end>_END)?:\s*+(?P<name>[\w-]++)")
_SNIPPET = re.compile(r"""(?P<escape>;?);*+-++8<-++(?:[ \t]++(?P<quote>["'])(?P<name>.+)(?P=quote))?""")
_SECTION = re.compile(r"(?<!;)-8<-++[ \t]++\[[ \t]*+(?:start|(?P<end>end))[ \t]*+:[ \t]*+(?P<name>[\w-]++)[ \t]*+\]")


class Expanded(Struct, frozen=True):
    text: str
    lines: list[int] = []  # for each line, that of the page which gave it; empty if nothing was included
    problems: list[Problem] = []
    # Each included file that may turn out not to be published, after any such files through which it is included.
    doubtful: tuple[tuple[str, ...], ...] = ()

    def line_in_page(self, line: int) -> int:
        return self.lines[min(line, len(self.lines)) - 1] if line and self.lines else line

    def placed(self, problems: Iterable[Problem]) -> list[Problem]:
        """The problems of the expanded text, each at its line in the page."""
        return [replace(problem, line=self.line_in_page(problem.line)) for problem in problems]


def expand_includes(text: str, around: Surroundings, *, only: Container[str] | None = None) -> Expanded:
    """Raises Failure past the limits. Of the files that may yet turn out to be hidden, `only` these are included."""
    if not may_have_includes(text) and not around.appended:
        return Expanded(text)
    is_mdbook = "{{" in text and around.is_mdbook()
    folders = around.snippet_folders() if "-8<-" in text or around.appended else ()
    if not is_mdbook and not folders:
        return Expanded(text)
    expander = _Expander(around, is_mdbook, folders, only)
    parts, lines, problems = [], [], []
    for number, part in enumerate(expander.lines(text, (around.path,)), 1):
        parts.append(part)
        lines += [number] * (part.count("\n") + 1)
        problems += [warning("include", "", message, _HINT, number) for message in expander.faults]
        expander.faults.clear()
    for name in around.appended:
        parts.append("\n" + expander.include(name, folders, _snippet_part, (around.path,)).removeprefix(GAP))
        lines += lines[-1:] * (parts[-1].count("\n") + 1)
        problems += [warning("include", "snippets_appended", message, _HINT) for message in expander.faults]
    return Expanded("\n".join(parts), lines, problems, tuple(expander.doubtful))


class _Expander:
    def __init__(
        self, around: Surroundings, is_mdbook: bool, folders: tuple[str, ...], only: Container[str] | None
    ) -> None:
        self.around, self.is_mdbook, self.folders, self.only = around, is_mdbook, folders, only
        self.faults: list[str] = []
        self.count = self.size = 0
        self.doubtful: dict[tuple[str, ...], None] = {}

    def lines(self, text: str, files: tuple[str, ...]) -> Iterator[str]:
        """What each line stands for. `files` are those being read, the innermost last."""
        in_block = False
        for line in text.split("\n"):
            content = line.strip()
            marker = _SNIPPET.fullmatch(content) if self.folders else None
            if marker and marker["escape"]:
                yield line.replace(";", "", 1)
            elif marker and not marker["name"]:
                in_block = not in_block
                yield ""
            elif marker or (in_block and content):
                name, margin = marker["name"] if marker else content, line[: len(line) - len(line.lstrip())]
                snippet = "" if name.startswith(";") else self.include(name, self.folders, _snippet_part, files)
                yield margin + self.indented(snippet, margin)
            elif self.is_mdbook and "{{" in line:
                yield _MDBOOK.sub(partial(self.mdbook_link, files), line)
            else:
                yield "" if self.folders and _SECTION.search(line) else line

    def mdbook_link(self, files: tuple[str, ...], found: re.Match[str]) -> str:
        if found[1]:
            return found[0][1:]
        before = found.string[: min(found.start(), 80)]
        text = self.include(found[2].strip(), (posixpath.dirname(files[-1]),), _mdbook_part, files)
        return self.indented(text, "" if before.strip(" \t>") else before)

    def indented(self, text: str, margin: str) -> str:
        self.spend(len(margin) * text.count("\n"))
        return text.replace("\n", "\n" + margin)

    def spend(self, characters: int) -> None:
        self.size += characters
        if self.size > MOST_CHARACTERS:
            raise too_much("characters in the files that it includes", MOST_CHARACTERS)

    def include(
        self, name: str, folders: tuple[str, ...], select: Callable[[list[str], str], str], files: tuple[str, ...]
    ) -> str:
        self.count += 1
        if self.count > MOST_INCLUDES:
            raise too_much("includes", MOST_INCLUDES)
        file, _, part = name.partition(":")
        try:
            if part.startswith("//"):
                raise Refused("it lies on another host")
            for path in (posixpath.normpath(posixpath.join(folder, file)) for folder in folders):
                if (text := self.around.read(path)) is not None:
                    break
            else:
                raise Refused("there is no such file")
            if self.around.may_be_hidden(path):
                self.doubtful[(*filter(self.around.may_be_hidden, files[1:]), path)] = None
                if self.only is not None and path not in self.only:
                    return GAP
            if len(files) > _DEEPEST or (path in files and not part):
                raise Refused("it includes itself, or lies too many includes deep")
            self.spend(len(text))
            return "\n".join(self.lines(select(text.removesuffix("\n").split("\n"), part), (*files, path)))
        except Refused as refusal:
            self.faults.append(f"{name[:200]} is not included: {refusal}")
            return GAP


def _mdbook_part(lines: list[str], part: str) -> str:
    if part.isdigit():  # that line alone
        part = f"{part}:{part}"
    lines = _range(lines, part) if _is_range(part) else _named(lines, part, _ANCHOR)
    return "\n".join(line for line in lines if not _ANCHOR.search(line))


def _snippet_part(lines: list[str], part: str) -> str:
    if _is_range(part):
        chosen = [line for one in dict.fromkeys(part.split(",", 20)) for line in _range(lines, one)]
        return "\n".join(line for line in chosen if not _SECTION.search(line))
    return dedent("\n".join(line for line in _named(lines, part, _SECTION) if not _SECTION.search(line)))


def _is_range(part: str) -> bool:
    return not part.strip("0123456789:,-")


def _range(lines: list[str], part: str) -> list[str]:
    """Lines count from 1, or from -1 at the end."""
    try:
        first, last = (int(number or 0) for number in part.partition(":")[::2])
    except ValueError:
        raise Refused("its range of lines cannot be read") from None
    if chosen := lines[first - 1 if first > 0 else first : last or None]:
        return chosen
    raise Refused("it has no such lines")


def _named(lines: list[str], name: str, marker: re.Pattern[str]) -> list[str]:
    found = ((number, marker.search(line)) for number, line in enumerate(lines))
    marks = [(number, bool(mark["end"])) for number, mark in found if mark and mark["name"] == name]
    first = next((number for number, ends in marks if not ends), None)
    if first is None:
        raise Refused(f'it has no part named "{name[:60]}"')
    return lines[first + 1 : next((number for number, ends in marks if ends and number > first), None)]
