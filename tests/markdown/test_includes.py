"""mdBook's includes and pymdown's snippets bring in the site's own files, and nothing that is hidden."""

import pytest
from sites import Folder, page, run

from twinmap.disk.stamps import stamp_of
from twinmap.tree import held_back

MDBOOK = 'syntax = ["mdbook"]\n'
SNIPPETS = 'markdown = "python-markdown"\nmarkdown_extensions = ["pymdownx.snippets"]\n'
RUST = "one\n// ANCHOR: all\ntwo\n// ANCHOR: inner\nthree\n// ANCHOR_END: inner\n// ANCHOR_END: all\nfour\n"
PYTHON = "one\n    # --8<-- [start:part]\n    two\n    # --8<-- [end:part]\nthree\n"


def text(built, path="/a/"):
    return built.html(path).xpath("normalize-space(//div[@class='text'])")


@pytest.mark.parametrize(
    ("settings", "line", "shown"),
    [
        (MDBOOK, "{{#include ../x.rs}}", "one two three four"),
        (MDBOOK, "{{#rustdoc_include ../x.rs:all}}", "two three"),
        (MDBOOK, "{{#include ../x.rs:3}} {{#include ../x.rs::1}} {{#include ../x.rs:8:}}", "two one four"),
        (MDBOOK, "\\{{#include ../x.rs}}", "{{#include ../x.rs}}"),
        (MDBOOK, "{{#include ../parts/outer.txt}}", "inner"),
        (SNIPPETS, '--8<-- "x.py"', "one two three"),
        (SNIPPETS, '--8<-- "x.py:part"', "two"),
        (SNIPPETS, "--8<--\nx.py:1:1\n; x.py\nx.py:-1\n--8<--", "one three"),
        (SNIPPETS, ';--8<-- "x.py"', '--8<-- "x.py"'),
        (SNIPPETS + 'snippet_folders = ["none", "parts"]', '--8<-- "inner.txt"', "inner"),
        ("", "{{#include ../x.rs}}", "{{#include ../x.rs}}"),
    ],
)
def test_a_file_or_a_part_of_it_is_included(site, settings, line, shown):
    parts = {"../parts/outer.txt": "{{#include inner.txt}}", "../parts/inner.txt": "inner"}
    files = {"a.md": f"```text\n{line}\n```", "../x.rs": RUST, "../x.py": PYTHON, **parts}
    assert text(site(files, settings).build()) == shown


@pytest.mark.parametrize(
    ("file", "settings", "line"),
    [
        ("book.toml", '[book]\nsrc = "docs"', "{{#include ../parts/x.txt}}"),
        ("mkdocs.yml", "markdown_extensions:\n- pymdownx.snippets:\n    base_path: parts", '--8<-- "x.txt"'),
    ],
)
def test_a_generators_settings_turn_its_includes_on(site, file, settings, line):
    files = {f"../{file}": settings, "../docs/index.md": line, "../parts/x.txt": "included words"}
    summary = {"../docs/SUMMARY.md": "- [A](index.md)"}
    assert site(files | summary, f'import_from = "{file}"').build().holds("included words")


@pytest.mark.parametrize(
    "name",
    [
        "../../outside.txt", "{outside}", "link.txt", "../.env", "_notes/x.txt", "private/x.txt", "../twinmap.toml",
        "draft.md", "later.md", "plans/x.txt", "plans/b.md", "missing.txt", "a.md", "ok.txt:none", "ok.txt:9",
    ],
)  # fmt: skip
def test_nothing_hidden_is_included_and_the_gap_is_marked(site, tmp_path, name):
    secret = "The SECRET is that the river floods the low fields each spring."
    (outside := tmp_path / "outside.txt").write_text(secret)
    files = dict.fromkeys(("../.env", "_notes/x.txt", "private/x.txt", "plans/x.txt", "plans/b.md"), secret) | {
        "a.md": "\n\n{{#include " + name.format(outside=outside) + "}}",
        "ok.txt": "fine",
        "draft.md": page(secret, draft="true"),
        "later.md": page(secret, date="2999-01-01"),
        "plans/_index.md": page(draft="true"),
    }
    folder = site(files, MDBOOK + 'exclude = ["private/"] # SECRET')
    (folder.root / "content/link.txt").symlink_to(folder.root / ".env")
    built = folder.build()
    assert (built.holds("SECRET"), text(built)) == (False, "[Not shown here]")
    assert "a.md:3: warning" in run("check", folder.root, "--all").output


def test_included_markdown_gives_a_title_and_images_and_keeps_the_pages_lines(site):
    files = {"a.md": '--8<-- "README.md"\n\n[x](none.md)', "../README.md": "# Lenses\n\n![](p.png)\n", "p.png": "p"}
    folder = site(files, SNIPPETS)
    built = folder.build()
    assert (built.label("/a/"), built.text("/p.png")) == ("Lenses", "p")
    assert "a.md:3: warning" in run("check", folder.root).output


def test_an_edit_to_an_included_file_shows_in_the_next_build(site, monkeypatch):
    monkeypatch.setattr("twinmap.sources.markdown.scan.settled_stamp", lambda stat, now: stamp_of(stat))
    folder = site({"a.md": "{{#include ../x.md}}", "../x.md": "# Old"}, MDBOOK)
    assert folder.build().label("/a/") == "Old"
    assert folder.write({"../x.md": "# Newer"}).build().label("/a/") == "Newer"


def test_an_edit_to_an_included_file_shows_live(site, serve):
    folder = site({"a.md": "# A\n\n```\n{{#include ../x.rs}}\n{{#include y.rs}}\n```", "../x.rs": "first"}, MDBOOK)
    server = serve(folder)
    assert "first" in server.get("/a/").text
    for name, words in (("../x.rs", "second"), ("y.rs", "third"), ("y.rs", "fourth")):
        folder.write({name: words})
        assert server.shows("/a/", words)


def test_includes_that_multiply_are_refused(site):
    files = {f"../{number}.txt": f"{{{{#include {number + 1}.txt}}}}\n" * 20 for number in range(9)}
    assert "more than 1,000 includes" in site(files | {"a.md": "{{#include ../0.txt}}"}, MDBOOK).refusal()


def test_what_is_held_back_is_not_listed_anew_for_each_page_that_includes(site, monkeypatch):
    lists, names = [], held_back.Names
    monkeypatch.setattr(held_back, "Names", lambda settings: lists.append(1) or names(settings))
    files = {f"p{number}.md": "{{#include note.txt}}" for number in range(20)}
    assert site(files | {"note.txt": "Shared.", "d.md": page(draft="true")}, MDBOOK).build().holds("Shared.")
    assert len(lists) == 2  # for the tree, and for rendering


@pytest.mark.parametrize(
    ("settings", "fence", "code", "shown"),
    [
        (MDBOOK, "rust,ignore", "# use a;\n#\n#[b]\n    # c\n## d\ne", "#[b] # d e"),
        (MDBOOK, "python", "# a\nb", "# a b"),
        (MDBOOK, "python,hidelines=~", "~a\nb", "b"),
        (MDBOOK + 'hidden_lines = {python = "!!"}', "python", "!!a\nb", "b"),
        ("", "rust", "# a\nb", "# a b"),
    ],
)
def test_the_lines_that_mdbook_hides_are_left_out(site, settings, fence, code, shown):
    assert text(site({"a.md": f"```{fence}\n{code}\n```"}, settings).build()) == shown


def test_snippets_that_mkdocs_appends_end_every_page(site):
    config = "docs_dir: content\nmarkdown_extensions:\n- pymdownx.snippets:\n    auto_append: [words.md]\n"
    files = {"a.md": "# A\n\nThe DNA of a [cell].", "../mkdocs.yml": config}
    folder = site(files, 'import_from = "mkdocs.yml"')
    for meaning in ("An acid", "A molecule"):
        built = folder.write({"../words.md": f"*[DNA]: {meaning}\n\n[cell]: https://example.com/\n"}).build()
        assert text(built) == "The DNA of a cell."
        assert built.html("/a/").xpath("//abbr/@title") == [meaning]


def test_book_toml_names_the_mark_of_hidden_lines(tmp_path):
    files = {
        "../book.toml": '[book]\nsrc = "content"\n[output.html.code.hidelines]\npython = "~"',
        "SUMMARY.md": "- [A](a.md)",
        "a.md": "# A\n\n```python\n~secret\nshown\n```",
    }
    built = Folder(tmp_path / "book", tmp_path / "out").write(files).build("--base-url", "https://example.org")
    assert (built.holds("shown"), built.holds("secret")) == (True, False)
