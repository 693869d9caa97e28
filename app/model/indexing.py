"""The one reading of what a page asks of search engines, in a robots <meta>, a header or its front matter."""

import re

from .robots import SEARCH_ENGINES

AGENTS = frozenset(("robots", *(name for names in SEARCH_ENGINES.values() for name in names)))
RULE_WITH_VALUE = re.compile(r"max-[\w-]+\s*:\s*[\w-]+|unavailable_after\s*:(?:\s*[a-z]+,)?[^,;]*")
WORD = re.compile(r"([\w-]+)\s*(:?)")


def rules_in(text: str) -> set[str]:
    """The plain rules that bind a search engine, such as "noindex".

    In "nofollow, otherbot: noindex", a name addresses the rules after it, to the end of the line.
    """
    rules = set()
    for line in text.lower().splitlines():
        agent = "robots"
        for word, colon in WORD.findall(RULE_WITH_VALUE.sub("", line)):
            if colon:
                agent = word
            elif agent in AGENTS:
                rules.add(word)
    return rules | {"noindex", "nofollow"} if "none" in rules else rules
