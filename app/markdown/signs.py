"""Quick tests of whether a text may hold some syntax, which spare most pages any closer look."""


def holds(text: str, marker: str) -> bool:
    """`marker in text`, several times as fast where its first character is rare: one character is found by memchr."""
    first = text.find(marker[0])
    return first >= 0 and text.find(marker, first, text.rfind(marker[0]) + len(marker)) >= 0


def may_have_containers(text: str) -> bool:
    return (
        ("!" in text and holds(text, "!!!"))
        or ("/" in text and holds(text, "///"))
        or (":" in text and holds(text, ":::"))
        or ("?" in text and holds(text, "???"))
        or ("=" in text and holds(text, "==="))
    )


def may_have_includes(text: str) -> bool:
    return ("{" in text and "include" in text) or ("<" in text and "-8<-" in text)
