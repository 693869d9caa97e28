"""The generator, then `build --maps-only --force` into its output, again and again."""

import pytest
from generators import generate, tree, under
from sites import page

RULES = "User-agent: *\nDisallow: /closed/\n\nUser-agent: Nosy\nDisallow: /\n"
PAGES = {"a.md": "", "closed/b.md": "", "Leaf B/index.md": "![x](<I m.png>) ![y](/logo.png)", "Leaf B/I m.png": "png"}
HUGO = {
    "layouts/all.html": "<title>{{ .Title }}</title>Text.{{ .Content }}",
    "static/logo.png": "png",
    **under("content", PAGES),
}
BASE = 'baseURL="https://example.org/"\n'
SITES = {
    "hugo with a static robots.txt": HUGO | {"hugo.toml": BASE, "static/robots.txt": RULES},
    "hugo with a template for it": HUGO | {"hugo.toml": f"{BASE}enableRobotsTXT=true", "layouts/robots.txt": RULES},
    "hugo with ugly addresses": HUGO | {"hugo.toml": f"{BASE}uglyURLs=true", "static/robots.txt": RULES},
    "hugo in two languages": HUGO
    | {"hugo.toml": f"{BASE}[languages.en]\n[languages.fr]", "static/robots.txt": RULES, "content/a.fr.md": ""},
    "mkdocs": {
        "mkdocs.yml": "site_name: T\nsite_url: https://example.org/",
        **under("docs", PAGES | {"robots.txt": RULES, "logo.png": "png", "index.md": ""}),
    },
}


@pytest.mark.parametrize("name", SITES)
def test_every_listed_address_exists_and_the_owners_rules_survive(tmp_path, name):
    folder, program = tree(tmp_path, SITES[name]), name.split()[0]
    for added in ("first", "second", "third"):
        folder.write({f"../{'content' if program == 'hugo' else 'docs'}/{added}.md": "Text."})
        generate(folder, program)
        for _ in range(2):
            built = folder.build("--maps-only", "--force")
            images = [built.path(loc.text) for url in built.entries.values() for loc in url.iterfind("{*}image/{*}loc")]
            assert len(images) == 2 - ("ugly" in name)  # there, the relative address of the bundle's image is dead
            assert all(built.file(path).is_file() for path in (*built.entries, *images))
            assert any(added in path for path in built.listed) and not any("closed" in path for path in built.listed)
            robots = built.text("/robots.txt")
            assert [robots.count(line) for line in ("Disallow: /closed/", "Nosy", "Sitemap:")] == [1, 1, 1]
            assert "warning" not in built.said


def test_a_page_that_a_plugin_moved_is_listed_where_it_is(tmp_path):
    hook = "def on_files(files, config):\n    files.get_file_from_path('c.md').dest_uri = 'moved/index.html'\n"
    config = {"mkdocs.yml": "site_name: T\nsite_url: https://example.org/\nhooks: [hook.py]", "hook.py": hook}
    folder = tree(tmp_path, config | under("docs", ["a.md", "b.md", "c.md"]))
    generate(folder, "mkdocs")
    built = folder.build("--maps-only", "--force")
    assert built.listed == set(built.on_map()) == {"/a/", "/b/", "/moved/"}


def test_drafts_stay_private_even_where_hugo_builds_them(tmp_path):
    files = {"hugo.toml": f"{BASE}buildDrafts=true", "content/secret.md": page(draft="true")}
    folder = tree(tmp_path, HUGO | files)
    generate(folder, "hugo")
    built = folder.build("--maps-only", "--force")
    assert built.file("/secret/").exists() and "/secret/" not in {*built.listed, *built.on_map()}
