"""Builds plain data from libyaml's events: every value is text as it was typed, and no tag is acted on."""

from collections.abc import Callable
from math import inf
from typing import Any

from yaml import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    MarkedYAMLError,
    ScalarEvent,
    SequenceEndEvent,
    StreamEndEvent,
)
from yaml._yaml import CParser

MAX_NESTING = 64
Entry = tuple[Any, Any, Any]
"""A key's event, its value's first event, and the value."""


class TooDeep(Exception):
    """Lists and tables nest past the limit."""


class TooLarge(Exception):
    """The text would be past the limit with its aliases written out."""


class Document:
    """One YAML document. Raises YAMLError, TooDeep or TooLarge.

    PyYAML's own loaders have no limits, recurse on the native stack, and take 27 µs a header where this takes 14.
    """

    __slots__ = ("anchors", "entries", "max_size", "next_event", "size", "value")

    def __init__(self, text: str, max_size: int) -> None:
        next_event: Callable[[], Any] = CParser(text).get_event
        self.next_event = next_event
        self.max_size, self.size = max_size, len(text)
        self.anchors: dict[str, tuple[Any, float]] = {}  # each with its size when written out
        self.entries: list[Entry] = []  # of the top table
        self.value: Any = None
        next_event()  # the stream starts
        try:
            if type(next_event()) is StreamEndEvent:  # there are only comments
                return
            event = next_event()
            self.value = self.table(0)[0] if type(event) is MappingStartEvent else self.node(event, 0)
            next_event()  # the document ends
            if type(event := next_event()) is not StreamEndEvent:
                raise invalid("a second document starts here", event)
        except MarkedYAMLError as fault:
            if "nesting depth" in str(fault.problem):  # libyaml reads ahead, and may meet its own limit first
                raise TooDeep from None
            raise

    def node(self, event: Any, depth: int) -> Any:
        if type(event) is AliasEvent:
            return self.alias(event, depth)
        if depth > MAX_NESTING:
            raise TooDeep
        if event.anchor:
            self.anchors[event.anchor] = None, inf  # a node that holds itself has no end
        size_before, start = self.size, event.start_mark.index
        value: Any
        last: Any
        if type(event) is ScalarEvent:
            value, last = event.value, event
        else:
            value, last = self.table(depth) if type(event) is MappingStartEvent else self.items(depth)
        if event.anchor:
            self.anchors[event.anchor] = value, last.end_mark.index - start + self.size - size_before
        return value

    def table(self, depth: int) -> tuple[dict[str, Any], Any]:
        values: dict[str, Any] = {}
        next_event = self.next_event
        while type(key := next_event()) is not MappingEndEvent:
            if type(key) is not ScalarEvent or key.anchor:
                key = ScalarEvent(None, None, (True, True), str(self.node(key, depth + 1)), key.start_mark)
            event = next_event()
            is_text = type(event) is ScalarEvent and not event.anchor
            value = values[key.value] = event.value if is_text else self.node(event, depth + 1)
            if not depth:
                self.entries.append((key, event, value))
        if "<<" in values:
            merged = values.pop("<<")
            for other in merged if isinstance(merged, list) else [merged]:
                if not isinstance(other, dict):
                    raise invalid("<< can merge only keys and values", key)
                values = other | values
        return values, key

    def items(self, depth: int) -> tuple[list[Any], Any]:
        values = []
        while type(event := self.next_event()) is not SequenceEndEvent:
            is_text = type(event) is ScalarEvent and not event.anchor
            values.append(event.value if is_text else self.node(event, depth + 1))
        return values, event

    def alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            raise invalid(f"*{event.anchor} names no anchor", event)
        value, size = self.anchors[event.anchor]
        if self.size + size > self.max_size:
            raise TooLarge
        if depth + height(value) > MAX_NESTING:
            raise TooDeep
        self.size += int(size)
        return value


def invalid(problem: str, event: Any) -> MarkedYAMLError:
    return MarkedYAMLError(problem=problem, problem_mark=event.start_mark)


def height(value: Any) -> int:
    if isinstance(value, str):
        return 0
    return 1 + max(map(height, value.values() if isinstance(value, dict) else value), default=0)
