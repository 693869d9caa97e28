"""Reads a list of attributes in braces, as Pandoc, kramdown, Hugo and MkDocs write them after a heading or an image."""

import re

# A value without quotes needs a name that HTML knows, since {x=1} is a set.
_BARE = r"(?:id|class|width|height|align|loading|target|rel|style|lang|dir|title|(?:data|aria)-[\w-]++)"
_ATTRIBUTE = rf"""(?:[#.][^\s{{}}.][^\s{{}}]*+|[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+')|{_BARE}=[^\s{{}}]++)"""
ATTRIBUTES = rf"(?:(?:{_ATTRIBUTE}|download\b|data-[\w-]++)\s*+)++"
ATTRIBUTE_LIST = rf"\{{:? *+{ATTRIBUTES}\}}"
AT_START = re.compile(ATTRIBUTE_LIST)
AT_END = re.compile(rf"{ATTRIBUTE_LIST}\s*$")
_PAIR = re.compile(r"""(?:([\w-]{1,40}+)\s*=\s*|(#))?(?:"((?:[^"\\]|\\.)*+)"|`([^`]*+)`|'([^']*+)'|([^\s"{},]++))""")


def pairs(text: str) -> list[tuple[str, str]]:
    """Each name and value, also of a shortcode or a fence. `#a` is named "id", and a lone value has no name."""
    return [("id" if mark else name, "".join(value).replace('\\"', '"')) for name, mark, *value in _PAIR.findall(text)]
