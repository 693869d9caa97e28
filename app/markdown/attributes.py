"""Reads a list of attributes in braces, as Pandoc, kramdown, Hugo and MkDocs write them after a heading or an image."""

import re

from ..model.text.unseen import is_unseen

# A value without quotes needs a name that HTML knows, since {x=1} is a set.
_BARE = r"(?:id|class|width|height|align|loading|target|rel|style|lang|dir|title|hidden|(?:data|aria)-[\w-]++)"
_ATTRIBUTE = rf"""(?:[#.][^\s{{}}.][^\s{{}}]*+|[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+')|{_BARE}=[^\s{{}}]++)"""
ATTRIBUTES = rf"(?:(?:{_ATTRIBUTE}|download\b|hidden\b|data-[\w-]++)\s*+)++"
ATTRIBUTE_LIST = rf"\{{:? *+{ATTRIBUTES}\}}"
AT_START = re.compile(ATTRIBUTE_LIST)
AT_END = re.compile(rf"{ATTRIBUTE_LIST}\s*$")
_PAIR = re.compile(r"""(?:([\w-]{1,40}+)\s*=\s*|(#))?(?:"((?:[^"\\]|\\.)*+)"|`([^`]*+)`|'([^']*+)'|([^\s"{},]++))""")


def pairs(text: str) -> list[tuple[str, str]]:
    """Each name and value, also of a shortcode or a fence. `#a` is named "id", and a lone value has no name."""
    return [("id" if mark else name, "".join(value).replace('\\"', '"')) for name, mark, *value in _PAIR.findall(text)]


def hides(attribute_list: str) -> bool:
    """Whether a list of attributes, with or without its braces, hides what it belongs to."""
    return is_unseen("", attributes_in(attribute_list).get)


def attributes_in(attribute_list: str) -> dict[str, str]:
    found = pairs(attribute_list.lstrip("{:"))
    words = [value for name, value in found if not name]
    given = dict.fromkeys(words, "") | dict(found)
    given["class"] = " ".join([given.get("class", ""), *(word.replace(".", " ") for word in words if word[:1] == ".")])
    return given
