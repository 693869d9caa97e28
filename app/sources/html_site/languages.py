"""Finds each page's language, and which pages are translations of each other."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache

from ...model.names import language_key
from ...model.settings import Settings
from ...model.text.scripts import language_of_script
from ..html.links import Files
from ..html.page import HtmlPage

CODE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8}){0,3}").fullmatch
SAMPLE = 120  # characters of a paragraph
MOST_HEADINGS = 4


def page_languages(pages: Mapping[str, HtmlPage], files: Files, settings: Settings) -> dict[str, str]:
    """Each file's language, as the settings spell it where they name it."""
    linked = {
        file: language_key(code)
        for page in pages.values()
        for code, link in page.alternates
        if (file := files[link]) and CODE(language_key(code))
    }
    declared = {file: linked.get(file) or language_key(page.language) for file, page in pages.items()}
    counts = Counter(code for code in declared.values() if CODE(code))
    # "en" and "en-us" are one language, unless hreflang links tell them apart.
    apart = set(linked.values())
    usual = {primary(code): code for code, _ in reversed(counts.most_common())}
    first_scripts = Counter(page.script_language for page in pages.values())
    commonest_script = first_scripts.most_common(1)[0][0]
    scripts = {file: page.script_language for file, page in pages.items()}
    if len(first_scripts) > 1:
        undeclared = (file for file in pages if declared[file] not in counts)
        scripts |= {file: script_throughout(pages[file], commonest_script) for file in undeclared}
    by_script = Counter((scripts[file], declared[file] if declared[file] in counts else "") for file in pages)
    likeliest = {script: code for (script, code), _ in reversed(by_script.most_common())}
    named = {language_key(code): code for code in settings.languages}
    named |= {language_key(own.code): code for code, own in settings.language.items() if own.code}
    first = language_key(settings.languages[0])

    @cache
    def guessed(folder: str, script: str) -> str:
        """That of the nearest index page in the same script, else of most such pages, else of the script itself."""
        index = files.at(f"{folder}/" if folder else "") or ""
        if declared.get(index) in counts and script_of(pages[index]) == script:
            return declared[index]
        if folder:
            return guessed(folder.rpartition("/")[0], script)
        is_usual = script == commonest_script and first != "en"
        return likeliest.get(script) or (first if is_usual or not script else script)

    def script_of(page: HtmlPage) -> str:
        return scripts[page.file] if page.paragraphs else commonest_script  # a title alone is too little to go by

    @cache
    def settled(code: str) -> str:
        if code not in apart:
            code = usual.get(primary(code), code)
        is_only_form = not any(other != code and primary(other) == primary(code) for other in apart)
        return named.get(code) or (is_only_form and named.get(primary(code))) or code

    return {
        file: settled(declared[file] if declared[file] in counts else guessed(file.rpartition("/")[0], script_of(page)))
        for file, page in pages.items()
    }


def script_throughout(page: HtmlPage, usual: str) -> str:
    """That of most of its headings and first paragraphs, so that one in another language does not decide.

    Latin letters say less than others: they are those of names, and of whatever is not translated yet.
    """
    votes = Counter({usual: 0})  # which wins a tie. A paragraph has one for each byte of its start
    for text in page.paragraphs:
        script = language_of_script(text[:SAMPLE])
        votes[script] += min(len(text[:SAMPLE].encode()), SAMPLE) * (1 if script == "en" else 2)
    heading = page.heading or page.title
    if (script := language_of_script(heading)) != "en" or " " in heading:
        votes[script] += SAMPLE * (1 if script == "en" else 4)
    inner = (language_of_script(text) for text, _ in page.inner_headings[:MOST_HEADINGS])
    for script in inner:
        votes[script] += 0 if script == "en" else SAMPLE
    votes[""] = 0
    return max(votes, key=votes.__getitem__)


def primary(code: str) -> str:
    return code.partition("-")[0]


def translation_key(page: HtmlPage, files: Files) -> str:
    """The same for all the pages that name each other by hreflang."""
    if not page.alternates:
        return ""
    versions = {files[link] for code, link in page.alternates if code.lower() != "x-default"} - {None}
    # Some themes link every page to the other languages' home pages, and not to itself.
    return min(filter(None, versions)) if page.file in versions and len(versions) > 1 else ""
