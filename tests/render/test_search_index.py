"""What the search index holds, and how little of it an edit changes."""

import random

import pytest
from html_folders import linked
from indexes import in_small_files, indexed_passages
from indexes import indexed_headings as headings
from sites import Folder, page, snapshot
from trees import record, site_of

from twinmap.outputs import Outputs


def test_each_heading_has_the_id_that_its_page_gives_it(site):
    text = "Words.\n\n## A & b\n\n## `x` and *y*\n\n## Area $r^2$\n\n## Ёж[^1]\n\n"
    text += "[^1]: Note\n\nSetext\n---\n\n<h2 id='raw'>Raw</h2>"
    built = site({"a.md": text, "b.md": page(text, markdown="python-markdown")}).build()
    found = {path: [name for _, name in own] for path, own in headings(built).items()}
    assert sum(map(len, found.values())) == 12
    for path, names in found.items():
        assert set(names) <= set(built.html(path).xpath("//@id")), path


def test_headings_follow_an_edit_and_quote_nothing_hidden(site):
    text = "# A\n\n## One {#first}\n\n```\n## SECRET\n```\n\n<!--\n## SECRET\n-->\n\n## Two\n\n## Two"
    folder = site({"a.md": text, "b.md": page("## SECRET", noindex=True), "c.md": page("## SECRET", draft=True)})
    assert headings(folder.build()) == {"/": [], "/a/": [["One", "first"], ["Two", "two"], ["Two", "two-1"]]}
    assert headings(folder.write({"a.md": text.replace("One", "Uno")}).build())["/a/"][0] == ["Uno", "first"]


@pytest.mark.parametrize("edit", [{"a/3.md": page(title="New")}, {"a/3.md": page("Other words.")}, {"a/0a.md": ""}])
def test_a_rebuilt_split_index_equals_a_fresh_one(site, tmp_path, monkeypatch, edit):
    in_small_files(monkeypatch)
    folder = site({f"a/{number}.md": page(f"Words number {number}.") for number in range(20)})
    folder.build()
    folder.write(edit).build()
    assert (folder.out / "map/search/titles-0.json").exists()
    assert snapshot(folder.out / "map") == snapshot(Folder(folder.root, tmp_path / "fresh").build().out / "map")


def test_a_new_title_changes_few_files_of_a_large_index():
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefghiklmnoprstu", k=6)) for _ in range(3000)]
    titles = [" ".join(rng.sample(words, 3)) for _ in range(20_000)]

    def files():
        records = [record(f"content/{n // 100}/{n}.md", title=title) for n, title in enumerate(titles)]
        outputs = Outputs(site_of(records))
        found = {url: outputs.get(url) for url in (*outputs.title_search_urls(), *outputs.text_search_urls())}
        return {url: (outputs.fingerprint_of(output), output.render().data) for url, output in found.items()}

    before, titles[7000] = files(), titles[7000] + " again"
    after = files()
    assert len(after) > 100 and 2 <= sum(before[url][1] != after[url][1] for url in after) <= 8
    stale = {url.rpartition("/")[2] for url in after if before[url][0] != after[url][0]}
    assert [name for name in stale if not name.startswith("titles-")] == ["pages-27.json"]


def test_the_text_comes_and_goes_as_a_site_crosses_the_limit_and_the_summary_says_so(site, monkeypatch):
    monkeypatch.setattr("twinmap.model.settings.MOST_WITH_TEXT", 2)
    folder = site({"a.md": "# A\n\n## One", "b.md": "", "c.md": page("", draft=True)})
    built = folder.build()
    assert headings(built)["/a/"] == [] and "search    titles and descriptions, as there are over" in built.said
    (folder.root / "content/c.md").unlink()
    built = folder.build()
    assert headings(built)["/a/"] == [["One", "one"]] and "search    the full text" in built.said
    assert headings(folder.write({"c.md": ""}).build())["/a/"] == []
    settings = folder.root / "twinmap.toml"
    settings.write_text(f'search = "text"\n{settings.read_text()}')
    assert headings(folder.build())["/a/"] == [["One", "one"]]


def test_search_titles_leaves_out_the_text_until_it_is_unset(site):
    files = {"a.md": page("Of lenses and light.\n\n## Mirrors", title="Optics")}
    folder = site(files, 'search = "titles"')
    index = b"".join(data for name, data in snapshot(folder.build().out / "map").items() if name.endswith(".json"))
    assert (b"Optics" in index, b"Of lenses" in index, b"irrors" in index) == (True, True, False)
    settings = folder.root / "twinmap.toml"
    settings.write_text(settings.read_text().replace('search = "titles"', ""))
    assert headings(folder.build())["/a/"] == [["Mirrors", "mirrors"]]


def test_a_vault_that_is_made_later_takes_its_remarks_out_of_the_headings(site):
    folder = site({"a.md": "# A\n\n## One %% SECRET %%"})
    folder.refusal()
    (folder.root / ".obsidian").mkdir()
    assert headings(folder.build())["/a/"] == [["One", "one"]]


def test_an_included_file_is_indexed_while_it_is_public(site):
    files = {"a.md": "# A\n\nWords.\n\n{{#include code/x.txt}}", "code/x.txt": "quartz", "code/_index.md": "# Code"}
    folder = site(files, 'syntax = ["mdbook"]')
    assert indexed_passages(folder.build())["/a/"][-1][2] == "Words. quartz"
    assert not folder.write({"code/_index.md": page(draft=True)}).build().holds("quartz")


def test_a_built_pages_callouts_and_footnotes_are_indexed_and_its_line_numbers_are_not(built_folder):
    notes = '<aside class="starlight-aside">Quartz</aside><aside class="footnote" role="doc-footnote">Glass</aside>'
    code = '<pre><span class="linenos">1</span>Code</pre>'
    built = built_folder(linked({"a.html": f"<main><h1>A</h1>{notes}<aside>Advert</aside>{code}</main>"})).map()
    assert indexed_passages(built)["/a.html"][-1][2] == "Quartz Glass Code"
