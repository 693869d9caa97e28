"""Spells a name so that it sorts as in its language's alphabet. ICU would do more, but has no wheels to install."""

import re
from functools import cache
from unicodedata import normalize

ACCENTS = re.compile("[\u0300-\u036f]")
# In each group the first letter is followed by the others. Any other letter with an accent sorts as the plain one.
EVERYWHERE = "гґ дђ еє иіїйј кқ лљ нњ тћ уў хҳ чџ dđð lł oø"
OWN_LETTERS = {
    "cs": "cč rř sš zž",
    "da": "zæøå",
    "es": "nñ",
    "fi": "zåäö",
    "nb": "zæøå",
    "no": "zæøå",
    "pl": "aą cć eę nń oó sś zźż",
    "sv": "zåäö",
    "tr": "cç gğ hı oö sş uü",
}
UZBEK_LETTER = re.compile("([og])[ʻ‘’]")  # oʻ and gʻ follow z
AFTER_ALL = 0x10FF00  # of the characters that follow a letter to put it after every word that has the plain one


@cache
def letters_of(language: str) -> dict[int, str]:
    groups = f"{EVERYWHERE} {OWN_LETTERS.get(language, '')}".split()
    return {ord(letter): group[0] + chr(AFTER_ALL + at) for group in groups for at, letter in enumerate(group[1:])}


def alphabetical(name: str, language: str) -> str:
    primary, name = language.lower().replace("_", "-").partition("-")[0], normalize("NFC", name.casefold())
    if primary == "uz":
        name = UZBEK_LETTER.sub(lambda found: "z" + chr(AFTER_ALL + "og".index(found[1])), name)
    return ACCENTS.sub("", normalize("NFD", name.translate(letters_of(primary))))
