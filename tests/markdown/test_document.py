"""One document gives a page's summary, headings and HTML, and a whole build carries it from the scan to the page."""

import errno
import json
import random
import sys

import pytest
from bodies import find, rendered
from sites import Folder, page, snapshot

from twinmap.disk.texts import read_back
from twinmap.markdown import commonmark, elements, layout
from twinmap.markdown.body import sanitize
from twinmap.markdown.document import Document
from twinmap.markdown.summary.skim import skim
from twinmap.markdown.surroundings import ALONE
from twinmap.sources.markdown.record import PageFile, read_records

WORDS = (
    *(
        "Title",
        "title",
        "word",
        "Дроби",
        "हिन्दी",
        "é",
        "e\u0301",
        "1",
        "?",
        "it's",
        '"',
        "a  b",
        "a_b",
        "-",
        "(x)",
        "…",
    ),
    *("&", "&amp;", "&lt;b&gt;", "&#1;", "&#xfeff;", "&nbsp;", "\x85", ">", "*em*", "**b**", "`c  d`", "`&`", "~~s~~"),
    *(":smile:", "==m==", "a:b", "\\\n", "  \n", "\n", "{#id}", "$x$", "[^1]", "[TOC]", "https://example.com/a"),
    *("[a](b.md)", "[a](dead.md)", "[a](b.md#c 'T: t')", "[a]()", "[a](#title)", "[a](@/b.md)", "[a](é?x=1&y='2')"),
    *("[a](https://example.com/?a&b)", "[a](http://example.com)", "[a](javascript:x)", "[a](//example.com)"),
    *("![a & b](c.png)", "![](dead.png)", "![a](https://example.com/a.png)", "[![a](c.png)](b.md)", "[[b]]"),
)
BLOCKS = (
    *("{}", "{}", "# {}", "## {}", "## {}", "###### {}", "{}\n===", "> {}", "> ## {}", "- {}\n- a", "1. {}", "***"),
    *("# Title", "## title", "##", "    {}", "```\n{}\n```", "```py\n{}\n```", "- [ ] {}", "|a|\n|-|\n|{}|"),
)


@pytest.fixture(scope="module")
def texts():
    rng = random.Random(1)
    return [
        "\n\n".join(
            rng.choice(BLOCKS).format(" ".join(rng.choices(WORDS, k=rng.randint(1, 2))))
            for _ in range(rng.randint(1, 4))
        )
        for _ in range(6000)
    ]


def scanned_headings(text, title):
    file = PageFile(page(text, title=title).encode(), "a.md", 1)
    passages = json.loads(read_back(read_records([file], "UTC", with_text=True)[0].label.text))
    return tuple((heading, name) for name, heading, _ in passages if heading)


def test_the_scan_finds_the_headings_that_the_page_shows(texts):
    for text in texts:
        shown = [(heading.text, heading.id) for heading in rendered(text, title="Other").headings]
        assert list(scanned_headings(text, "Other")) == shown, text


@pytest.mark.parametrize("before", ["", "***\n\n", "Words.\n\n", "![](a.png)\n\n", "## One\n\n"])
def test_the_scan_leaves_out_the_heading_that_is_the_title(before):
    text = f"{before}# Title\n\n## Title"
    assert scanned_headings(text, "Title") == tuple((each.text, each.id) for each in rendered(text).headings)


def test_the_start_of_a_page_gives_the_summary_that_all_of_it_does(texts):
    rng = random.Random(2)
    more = [
        *("A lens bends light towards [its focus][f], where all of the parallel rays meet. " * 2, "[f]: /focus/"),
        *(
            "A mirror sends the light back the way that it came, and so shows the room in front of it. " * 2,
            "You need:",
        ),
        *("![A ray][r]", "[r]: https://example.com/r", "[A sheet][s]", "[s]: s.pdf", "{hidden}", "[^1]: ![](n.png)"),
        *('<a href="t.pdf">T</a>', "{{< box >}}", "{{< /box >}}", "<!--", "-->", "<div>", "</div>", "```"),
        *("<textarea>", "</textarea>", "<script>", "</script>", '<img src="i.png">', '<img/src="j.png">'),
    ]
    for _ in range(4000):
        text = "\n\n".join(rng.choice(rng.choice([texts, more, more])).strip() for _ in range(rng.randint(2, 7)))
        wanted = {"heading": rng.random() < 0.5, "description": rng.random() < 0.8}
        assert skim(text, **wanted) == skim(text, **wanted, parsed=Document(text, ALONE)), text


@pytest.mark.parametrize("settings", ["", 'raw_html = "trust"', 'languages = ["ru", "en"]\nsearch = "titles"'])
def test_pages_drafted_by_the_scan_equal_those_rendered_afresh(site, tmp_path, monkeypatch, texts, settings):
    monkeypatch.setattr("twinmap.sources.markdown.drafts.may_fork", lambda: sys.platform == "linux")
    endings = ["", "\n\n> [!note]\n> <b hidden>x</b>"]
    files = {f"p{number}.md": text + endings[number % 2] for number, text in enumerate(texts[:300])}
    folder = site(files | {"b.md": "", "c.png": ""}, settings)
    drafted = snapshot(folder.build().out)
    afresh = snapshot(Folder(folder.root, tmp_path / "afresh").build().out)
    assert drafted == afresh


@pytest.mark.skipif(sys.platform != "linux", reason="drafts are kept only where workers are forked")
@pytest.mark.parametrize("settings", ["", 'search = "titles"'])
def test_a_whole_build_parses_a_page_once(site, monkeypatch, settings):
    text = "# A\n\nIt has `Vec<T>`, [a link](b.md) and ![](c.png).\n\n## B\n\n```sh\n$ a\n$ b\n```\n\n|a|\n|-|\n|1|"
    monkeypatch.setattr("twinmap.sources.markdown.drafts.may_fork", lambda: True)
    parses, parse = [], elements.etree.fromstring
    monkeypatch.setattr(elements.etree, "fromstring", lambda data, *more: parses.append(data) or parse(data, *more))
    for cached in (commonmark.parse, layout.layout_of):
        cached.cache_clear()
    assert site({"a.md": text, "b.md": "# B", "c.png": ""}, settings).build().holds('href="/b/">a link')
    assert (commonmark.parse.cache_info().misses, layout.layout_of.cache_info().misses, len(parses)) == (2, 0, 2)


def test_html_that_is_spared_the_sanitizer_holds_nothing_that_it_would_take_out(monkeypatch):
    rng, clean, cleaned = random.Random(3), sanitize._sanitize, []
    monkeypatch.setattr(sanitize, "_sanitize", lambda html: cleaned.append(html) or clean(html))
    tags = ["a", "a", "img", "p", "span", "div", "ol", "form", "A"]
    names = ["href", "src", "title", "title", "class", "id", "onclick", "style", "start"]
    values = ['"b"', '"b"', '"/a?b&amp;c"', '"javascript:x"', '"javascript&#58;x"', '"a\'>"', "'b'", "b", '"', '"<"']
    for _ in range(4000):
        text = "".join(
            rng.choice(
                [f"<{tag} {rng.choice(names)}={rng.choice(values)}>", f"<{tag}>", f"</{tag}>", "<!--", "-->", "x"]
            )
            for tag in rng.choices(tags, k=3)
        )
        for element in find(rendered(f"<div>{text}"), ".//*"):
            assert element.tag != "form" and not {"onclick", "style"} & set(element.keys()), text
            assert not any(element.get(name, "").startswith("javascript:") for name in ("href", "src")), text
    assert 500 < len(cleaned) < 3500


def test_a_file_that_only_a_left_out_element_names_is_published_once_html_is_trusted(site, monkeypatch):
    monkeypatch.setattr("twinmap.disk.stamps.is_fresh", lambda stat, now: False)
    folder = site({"a.md": '# A\n\n<script src="quiz.js"></script>', "quiz.js": "answers"})
    assert not (folder.build().out / "quiz.js").exists()
    settings = folder.root / "twinmap.toml"
    settings.write_text(f'raw_html = "trust"\n{settings.read_text()}')
    assert folder.build().text("/quiz.js") == "answers"


def test_a_build_needs_no_room_for_drafts(site, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("twinmap.sources.markdown.drafts.may_fork", lambda: sys.platform == "linux")
    monkeypatch.setattr("os.pwrite", refuse, raising=False)
    assert site({"a.md": "[To B](b.md)", "b.md": ""}).build().holds('href="/b/">To B')
