"""Order, nesting, numbers and titles from SUMMARY.md and from a nav."""

from generators import tree, under
from sites import page

from twinmap.load.settings import load_settings
from twinmap.load.site import load_site
from twinmap.model.site import Options


def shape(folder, language="en", maps_only=True):
    """The tree on the map, a line for each entry."""

    def lines(branch, depth):
        for child in branch.children:
            yield "  " * depth + " ".join(filter(None, (child.number, child.title, child.url)))
            yield from lines(child, depth + 1)

    site = load_site(load_settings(folder.root), Options(maps_only=maps_only))
    return list(lines(site.homes[language], 0))


def book(tmp_path, summary, names, settings=""):
    return tree(tmp_path, {"book.toml": f"{settings}\n", "src/SUMMARY.md": summary, **under("src", names)})


def manual(tmp_path, nav, files):
    return tree(tmp_path, {"mkdocs.yml": f"site_name: T\nnav:\n{nav}", **under("docs", files)})


def test_numbers_run_through_parts_and_skip_prefix_and_suffix_chapters(tmp_path):
    summary = (
        "# Summary\n\n[Preface](p.md)\n[Thanks](t.md)\n\n# Basics\n\n- [One](z.md)\n  - [Deep](y/README.md)\n"
        "    - [Deeper](y/a.md)\n\n# More\n\n- [Two](b.md)\n\n---\n\n[Afterword](a.md)\n"
    )
    assert shape(book(tmp_path, summary, ["p.md", "t.md", "z.md", "y/README.md", "y/a.md", "b.md", "a.md"])) == [
        "Preface /p.html",
        "Thanks /t.html",
        "Basics",
        "  1 One /z.html",
        "    1.1 Deep /y/index.html",
        "      1.1.1 Deeper /y/a.html",
        "More",
        "  2 Two /b.html",
        "Afterword /a.html",
    ]


def test_separators_hide_nothing(tmp_path):
    summary = "[P](p.md)\n---\n- [A](a.md)\n\n---\n- [B](b.md)\n---\n- [C](c.md)\n"
    folder = book(tmp_path, summary, ["p.md", "a.md", "b.md", "c.md"])
    assert shape(folder) == ["P /p.html", "1 A /a.html", "2 B /b.html", "3 C /c.html"]


def test_unwritten_chapters_and_the_home_page_keep_their_numbers(tmp_path):
    summary = "- [Home](README.md)\n- [Later]()\n- [Soon]()\n  - [A](a/README.md)\n- [B](b.md)\n"
    folder = book(tmp_path, summary, ["README.md", "a/README.md", "b.md"])
    assert shape(folder) == ["3 Soon", "  3.1 A /a/index.html", "4 B /b.html"]


def test_paths_with_spaces_are_found_however_they_are_written(tmp_path):
    folder = book(tmp_path, "- [A](<a a.md>)\n- [B](./b%20b.md)\n- [`C` *c*](c c.md)", ["a a.md", "b b.md", "c c.md"])
    assert shape(folder) == ["1 A /a a.html", "2 B /b b.html", "3 C c /c c.html"]


def test_a_book_leaves_out_what_its_outline_does_not_list(tmp_path):
    folder = book(tmp_path, "- [A](a.md)\n<!-- - [B](b.md) -->\n- [Gone](gone.md)", ["a.md", "b.md", "c/README.md"])
    built = folder.build("--base-url", "https://example.org")
    assert built.listed - {"/index.html"} == {"/a.html"}
    assert "src/SUMMARY.md:3" in built.said and not built.file("/b.html").exists()


def test_a_drafts_title_does_not_show_through_the_outline(tmp_path):
    folder = book(tmp_path, "- [Secret](a.md)\n  - [B](b.md)", {"a.md": page(draft="true"), "b.md": ""})
    assert not folder.build("--base-url", "https://example.org").holds("Secret")


def test_a_nav_gives_sections_and_the_other_pages_follow(tmp_path):
    nav = (
        "- Home: index.md\n- Away: https://example.com/\n- Using it:\n  - g/index.md\n  - Zed: g/z.md\n"
        "- Mixed:\n  - m.md\n  - r/b.md\n- Links:\n  - Out: https://example.com/\n"
    )
    files = {"g/index.md": "# Guide", **dict.fromkeys(["index.md", "g/z.md", "g/a.md", "m.md", "r/b.md", "r/c.md"], "")}
    assert shape(manual(tmp_path, nav, files)) == [
        "Guide /g/",
        "  Zed /g/z/",
        "  A /g/a/",
        "Mixed",
        "  M /m/",
        "  B /r/b/",
        "R",
        "  C /r/c/",
    ]


def test_a_folder_without_a_title_of_its_own_takes_the_outlines(tmp_path):
    nav = "- Reference:\n  - api/b.md\n  - api/a.md\n- How to:\n  - h/index.md\n  - h/a.md\n"
    folder = manual(tmp_path, nav, ["api/a.md", "api/b.md", "h/index.md", "h/a.md"])
    rest = ["  B /api/b/", "  A /api/a/", "How to /h/", "  A /h/a/"]
    assert shape(folder) == ["Reference", *rest]
    assert shape(folder, maps_only=False) == ["Reference /api/", *rest]


def test_a_page_listed_twice_has_one_place(tmp_path):
    assert shape(manual(tmp_path, "- b.md\n- a.md\n- Again: b.md", ["a.md", "b.md"])) == ["B /b/", "A /a/"]


def test_translations_follow_the_order_and_keep_their_own_titles(site):
    files = {"SUMMARY.md": "- [Zed](z.md)\n- Group\n  - [In](g/index.md)\n  - [Ay](g/a.md)", "z.md": "", "g/a.md": ""}
    files |= {"g/index.md": "", "z.ru.md": "# Я", "g/index.ru.md": "# Группа", "g/a.ru.md": "# А"}
    folder = site(files, 'outline = "SUMMARY.md"\nlanguages = ["en", "ru"]')
    assert shape(folder, "ru") == ["Я /ru/z/", "Группа /ru/g/", "  А /ru/g/a/"]


def test_a_heading_takes_the_title_of_its_folders_translated_index(site):
    files = {"SUMMARY.md": "- Group\n  - [A](g/a.md)", "g/a.md": "", "g/_index.md": "# Own"}
    files |= {"g/_index.ru.md": "# Группа", "g/a.ru.md": "# А"}
    folder = site(files, 'outline = "SUMMARY.md"\nlanguages = ["en", "ru"]')
    assert shape(folder) == ["Own /g/", "  A /g/a/"]
    assert shape(folder, "ru") == ["Группа /ru/g/", "  А /ru/g/a/"]


def test_headings_that_share_a_folder_keep_their_own_titles(tmp_path):
    folder = manual(tmp_path, "- Basics: [g/a.md]\n- Advanced: [g/b.md]", ["g/a.md", "g/b.md", "g/index.md"])
    assert shape(folder) == ["Basics", "  A /g/a/", "Advanced", "  B /g/b/", "G /g/"]
