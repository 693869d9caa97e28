"""What a page shows around its text, and the files that are listed beside the pages."""

import re

from sites import PROJECT, Built, page, run

BOOK = {"book/_index.md": page(title="Optics", kind="textbook")}


def contents(built, path):
    return [
        (" ".join(a.text_content().split()), a.get("aria-current"))
        for a in built.html(path).xpath("//nav[@class='chapters']//a")
    ]


def crumbs(built, path):
    return built.html(path).xpath("//nav[@class='crumbs']//a/@href")


def test_a_chapter_has_the_top_chapters_beside_it_with_its_own_open(site):
    folder = site(BOOK | {f"book/{a}/{b}.md": f"# {a}{b}" for a in "ab" for b in "xy"} | {"note.md": ""})
    built = folder.build()
    expected = [("Optics", None), ("1 A", None), ("2 B", None), ("2.1 bx", None), ("2.2 by", "page")]
    assert contents(built, "/book/b/y/") == expected
    assert contents(built, "/book/a/")[1:3] == [("1 A", "page"), ("1.1 ax", None)]
    assert contents(built, "/note/") == []
    built = folder.write({"book/a/_index.md": "# <b>Rays</b> & `<i>`"}).build()
    assert contents(built, "/book/b/y/")[1] == ("1 Rays & <i>", None)


def test_the_contents_are_bounded_in_a_long_book_and_a_deep_one(site):
    deep = "book/" + "d/" * 12
    built = site(
        BOOK | {f"book/{number}.md": f"# L{number}" for number in range(1, 131)} | {f"{deep}end.md": ""}
    ).build()
    shown = contents(built, "/book/60/")
    assert ([shown[1][0], shown[-1][0]], len(shown), ("60 L60", "page") in shown) == (["40 L40", "81 L81"], 43, True)
    shown = contents(built, f"/{deep}end/")
    assert shown[-1][1] == "page" and sum(title.endswith((" D", " End")) for title, _ in shown) == 4


def test_a_dated_article_shows_its_date_once(site):
    built = site({"a.md": page(date="2024-02-09"), "b.md": page(date="2024-02-09", lastmod="2025-01-02")}).build()
    assert built.html("/a/").xpath("//time/text()") == ["February 9, 2024"]
    assert built.html("/b/").xpath("//time/text()") == ["February 9, 2024", "January 2, 2025"]


def test_a_noindex_page_keeps_its_breadcrumbs(site):
    hidden = {"s/t/a.md": page(noindex=True), "s/u/_index.md": page(noindex=True), "s/u/b.md": ""}
    built = site(hidden | {"s/t/c.md": ""}).build()
    assert (crumbs(built, "/s/t/a/"), crumbs(built, "/s/u/b/")) == (["/", "/s/", "/s/t/"], ["/", "/s/", "/s/u/"])


def test_a_page_without_a_translation_leads_to_its_translated_section(site):
    built = site({"s/_index.md": "", "s/_index.ru.md": "", "s/a.md": ""}, 'languages = ["en", "ru"]').build()
    assert built.html("/s/a/").xpath("body//a[@hreflang]/@href") == ["/ru/s/"]


def test_the_manuals_recipe_keeps_solutions_readable_and_off_both_maps(site):
    blocks = dict(
        re.findall(r'^```\w+ title="([^"]+)"\n(.*?)^```', (PROJECT / "docs/map.md").read_text("utf-8"), re.M | re.S)
    )
    settings = blocks.pop("twinmap.toml")
    files = {f"../{name}": text for name, text in blocks.items()} | {"problems/coins/nine-coins.pdf": b"%PDF"}
    built = site(files, settings).build()
    expected = {"/problems/", "/problems/coins/", "/problems/coins/nine-coins.pdf"}
    assert built.listed == expected == set(built.on_map()) - {"/"}
    assert "/problems/coins/solution/" in dict(built.links("/problems/coins/"))
    assert "Weigh three" in built.text("/problems/coins/solution/")
    assert crumbs(built, "/problems/coins/solution/")[-1] == "/problems/coins/"
    assert not any("Weigh three" in file.read_text("utf-8") for file in (built.out / "map").rglob("*.*"))


def test_linked_pdfs_are_listed_once_and_only_on_request(site):
    files = BOOK | {
        "book/a.md": "[Sheet](work-sheet.pdf) [Closed](closed.pdf)",
        "book/b.md": "[Again](work-sheet.pdf)",
        "book/c.md": page("[Answers](answers.pdf)", noindex=True),
        "../robots.txt": "User-agent: *\nDisallow: /book/closed.pdf",
        **{f"book/{name}.pdf": b"%PDF" for name in ("work-sheet", "answers", "closed", "unlinked")},
    }
    assert not [path for path in site(files).build().listed if path.endswith(".pdf")]
    built = site(files, "list_pdfs = true").build()
    assert [path for path in built.listed if path.endswith(".pdf")] == ["/book/work-sheet.pdf"]
    assert [path for path in built.on_map() if path.endswith(".pdf")] == ["/book/work-sheet.pdf", "/book/closed.pdf"]
    assert (built.row("/book/work-sheet.pdf"), built.file("/book/work-sheet.pdf").read_bytes()) == (
        "Work sheet PDF",
        b"%PDF",
    )
    assert built.html("/book/a/").xpath("//a[@rel='next']/@href") == ["/book/b/"]


def test_the_pdfs_that_built_pages_link_to_are_listed_too(tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "index.html").write_text('<title>Home</title><a href="a%20b.pdf">Sheet</a> <a href="gone.pdf">Gone</a>')
    (out / "a b.pdf").write_bytes(b"%PDF")
    (tmp_path / "twinmap.toml").write_text('base_url = "https://example.org"\nlist_pdfs = true')
    assert run("map", out, "--site", tmp_path).exit_code == 0
    built = Built(out, "https://example.org")
    assert built.listed == {"/a b.pdf"} == set(built.on_map()) - {"/"}
