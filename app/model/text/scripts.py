"""Guesses a text's language from its letters, for pages that declare none."""

import re
import unicodedata
from collections import Counter
from string import ascii_letters

# The first word of a letter's Unicode name -> the language that is most often written in that script.
LANGUAGES = {
    "ARABIC": "ar", "ARMENIAN": "hy", "BENGALI": "bn", "CJK": "zh", "CYRILLIC": "ru", "DEVANAGARI": "hi",
    "GEORGIAN": "ka", "GREEK": "el", "HANGUL": "ko", "HEBREW": "he", "HIRAGANA": "ja", "KATAKANA": "ja",
    "LATIN": "en", "TAMIL": "ta", "THAI": "th",
}  # fmt: skip
NOT_ASCII = re.compile(r"[^\0-\x7f]").findall


def language_of_script(text: str) -> str:
    """ "en" stands for any language in Latin letters, and "" for a text with no letters."""
    sample = text[:400]
    if sample.isascii():
        return "en" if sample.lower() != sample.upper() else ""
    # Most text is ASCII but for a few quotes and dashes, and naming each letter took a tenth of reading a page.
    counts = Counter(LANGUAGES.get(unicodedata.name(letter, " ").partition(" ")[0]) for letter in NOT_ASCII(sample))
    plain = sample.encode("ascii", "ignore")
    latin = counts.pop("en", 0) + len(plain) - len(plain.translate(None, ascii_letters.encode()))
    counts.pop(None, 0)
    if counts["ja"]:  # Japanese is written in Han characters too
        counts["ja"] += counts.pop("zh", 0)
    # Texts in other scripts are full of Latin names, and seldom the reverse.
    other = next((code for code, count in counts.most_common(1) if 2 * count > latin), None)
    return other or ("en" if latin else "")
