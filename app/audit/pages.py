"""Checks that each listed page answers 200 and asks to be indexed, under its own address and its own title."""

from ..model.wording import counted, quoted
from ..sources.crawl.answers import Answer
from .findings import Log
from .inspector import SAMPLE, Inspector
from .sitemaps.alternates import Alternates
from .sitemaps.entries import Listed
from .sitemaps.robots import named


def check_pages(reader: Inspector) -> int:
    """Gives the number of pages that were checked."""
    visit, findings = reader.visit, reader.visit.findings
    urls = [url for url, entry in visit.pages.items() if visit.source.holds(url) and _is_open(entry, reader)]
    chosen = reader.sample(urls)
    if len(chosen) < len(urls):
        findings.notes.append(f"Fetched a sample of {SAMPLE} of {len(urls):,} pages; --all fetches all.")
    reader.read(chosen, "Checking pages")
    answers = [reader.answers[url] for url in chosen if url in reader.answers]
    for answer in answers:
        _check_page(visit.pages[answer.url], answer, reader)
    if answers:
        findings.checked |= {"status", "noindex", "canonical"}
    if urls and visit.knows_robots:
        findings.checked.add("open")
    if unchecked := len(chosen) - len(answers):
        message = f"{counted(unchecked, 'page')} went unchecked: {visit.source.reason}"
        findings.add("error", "unchecked", visit.source.name(visit.base), 0, message, "try again later")
    return len(answers)


def _is_open(entry: Listed, reader: Inspector) -> bool:
    closed = reader.visit.robots.closed_to(entry.url)
    if closed:
        log = Log(reader.visit.findings, entry.file)
        report = log.error if reader.visit.robots.is_closed(entry.url) else log.warning
        message = f"robots.txt closes {entry.url} to {named(closed)}"
        report("blocked", entry.line, message, "allow it, or take it out of the sitemap")
    return reader.may_ask(entry.url) if reader.is_served else "*" not in closed


def _check_page(entry: Listed, answer: Answer, reader: Inspector) -> None:
    findings = reader.visit.findings

    def fault(kind: str, message: str, hint: str) -> None:
        findings.add("error", kind, entry.file, entry.line, f"{entry.url} {message}", hint)

    if not reader.is_served and answer.redirect == f"{entry.url}/":
        message = f"{entry.url} is a folder, so most hosts redirect it to {quoted(answer.redirect)}"
        findings.add("warning", "redirect", entry.file, entry.line, message, "list that address, unless yours does not")
        return
    if answer.redirect:
        how = "meta refresh" if answer.status == 200 else answer.status
        fault("redirect", f"redirects ({how}) to {quoted(answer.redirect)}", "list the final address")
        return
    if answer.status != 200:
        fault("status", reader.fault_of(answer), "restore the page, or take it out of the sitemap")
        return
    if entry.alternates and answer.is_html and not alternates_of(answer) >= entry.alternates:
        message = f"{entry.url} does not repeat the sitemap's language links in its <head>"
        findings.add("warning", "hreflang-head", entry.file, entry.line, message, "Yandex reads them only there")
    if answer.page.noindex:
        fault("noindex", "is marked noindex", "remove the mark, or take the page out of the sitemap")
    if answer.canonical:
        hint = "list that address, or correct the page"
        fault("canonical", f"names {quoted(answer.canonical)} as its canonical", hint)


def alternates_of(answer: Answer) -> Alternates:
    return frozenset((code.lower(), url) for code, url in answer.page.alternates)


def check_titles(reader: Inspector) -> None:
    """Translations may share a title, and so may a category's list of posts and the page on its subject."""
    visit = reader.visit
    groups: dict[tuple[str, str], dict[str, Answer]] = {}
    for answer in map(reader.answers.get, visit.pages):
        if answer and answer.page.title and answer.is_page and not (answer.page.noindex or answer.canonical):
            groups.setdefault((answer.page.title, answer.page.language.lower()), {})[answer.name] = answer
    if groups:
        visit.findings.checked.add("titles")
    sharing = [answer for group in groups.values() if len(group) > 1 for answer in group.values()]
    pairs = zip(sharing, reader.in_full(sharing), strict=True)
    lists = {answer.name for answer, page in pairs if page.teasers and not page.paragraphs}
    for group in groups.values():
        if len(rivals := [answer for name, answer in group.items() if name not in lists]) > 1:
            first, *others = rivals
            translations = {url for _, url in alternates_of(first) | visit.pages[first.url].alternates}
            if others := [other for other in others if other.url not in translations]:
                more = f" and {len(others) - 1:,} more" if others[1:] else ""
                message = f"the title {quoted(first.page.title)} is also that of {others[0].url}{more}"
                hint = "give each page its own, so that search results tell them apart"
                visit.findings.add("warning", "duplicate-title", first.name, 0, message, hint)
