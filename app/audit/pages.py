"""Checks that each listed page answers 200 and asks to be indexed, under its own address and its own title."""

from ..model.wording import counted
from .answers import Answer
from .entries import Listed
from .findings import Log, quoted
from .reader import SAMPLE, Reader
from .robots import named
from .server import Server


def check_pages(reader: Reader) -> int:
    """Gives the number of pages that were checked."""
    crawl, findings = reader.crawl, reader.crawl.findings
    urls = [url for url, entry in crawl.pages.items() if crawl.source.holds(url) and _is_open(entry, reader)]
    chosen = reader.sample(urls)
    if len(chosen) < len(urls):
        findings.notes.append(f"Fetched a sample of {SAMPLE} of {len(urls):,} pages; --all fetches all.")
    reader.read(chosen, "Checking pages")
    answers = [reader.answers[url] for url in chosen if url in reader.answers]
    for answer in answers:
        _check_page(crawl.pages[answer.url], answer, reader)
    if answers:
        findings.checked |= {"status", "noindex", "canonical"}
    if urls and crawl.knows_robots:
        findings.checked.add("open")
    if isinstance(crawl.source, Server) and len(answers) < len(chosen):
        message = f"{counted(len(chosen) - len(answers), 'page')} went unchecked: {crawl.source.reason}"
        findings.add("error", "unchecked", crawl.source.asked, 0, message, "try again later")
    return len(answers)


def _is_open(entry: Listed, reader: Reader) -> bool:
    closed = reader.crawl.robots.closed_to(entry.url)
    if closed:
        log = Log(reader.crawl.findings, entry.file)
        report = log.error if "*" in closed and "Googlebot" in closed else log.warning
        message = f"robots.txt closes {entry.url} to {named(closed)}"
        report("blocked", entry.line, message, "allow it, or take it out of the sitemap")
    return "*" not in closed


def _check_page(entry: Listed, answer: Answer, reader: Reader) -> None:
    findings = reader.crawl.findings

    def fault(kind: str, message: str, hint: str) -> None:
        findings.add("error", kind, entry.file, entry.line, f"{entry.url} {message}", hint)

    if answer.redirect:
        how = "meta refresh" if answer.status == 200 else answer.status
        fault("redirect", f"redirects ({how}) to {quoted(answer.redirect)}", "list the final address")
        return
    if answer.status != 200:
        fault("status", reader.fault_of(answer), "restore the page, or take it out of the sitemap")
        return
    if answer.is_html and not answer.alternates >= entry.alternates:
        message = f"{entry.url} does not repeat the sitemap's language links in its <head>"
        findings.add("warning", "hreflang-head", entry.file, entry.line, message, "Yandex reads them only there")
    if answer.noindex:
        fault("noindex", "is marked noindex", "remove the mark, or take the page out of the sitemap")
    if answer.canonical:
        hint = "list that address, or correct the page"
        fault("canonical", f"names {quoted(answer.canonical)} as its canonical", hint)


def check_titles(reader: Reader) -> None:
    """Translations may share a title, so only pages in one language are compared."""
    crawl = reader.crawl
    groups: dict[tuple[str, str], dict[str, Answer]] = {}
    for answer in map(reader.answers.get, crawl.pages):
        if answer and answer.title and answer.is_page and not (answer.noindex or answer.canonical):
            groups.setdefault((answer.title, answer.language.lower()), {})[answer.name] = answer
    if groups:
        crawl.findings.checked.add("titles")
    for group in groups.values():
        if len(group) > 1:
            first, *others = group.values()
            translations = {url for _, url in first.alternates | crawl.pages[first.url].alternates}
            if others := [other for other in others if other.url not in translations]:
                more = f" and {len(others) - 1:,} more" if others[1:] else ""
                message = f"the title {quoted(first.title)} is also that of {others[0].url}{more}"
                hint = "give each page its own, so that search results tell them apart"
                crawl.findings.add("warning", "duplicate-title", first.name, 0, message, hint)
