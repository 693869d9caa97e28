"""On each awkward tree, the sitemap lists exactly the pages that the real MkDocs makes."""

import pytest
from generators import MARK, as_files, generate, listed, tree, under, written
from sites import page

FILES = {
    **dict.fromkeys(["index.md", "README.md", "a/README.md", "A b/Éa & c.md", "b/readme.md", "c/Index.md", "d.md"], ""),
    **dict.fromkeys(["d/e.md", "up.MD", "k.markdown", "v1.2.md", "x.fr.md", "en/y.md", "50%.md", "C#.md"], ""),
    **dict.fromkeys(["templates/t.md", "f/templates/t.md", ".hidden/h.md", "g/index.md", "g/h.md", "g/wip.md"], ""),
    "own.md": page(slug="other", url="/elsewhere/"),
}
TREES = {
    "defaults": {},
    "flat addresses": {"mkdocs.yml": "use_directory_urls: false"},
    "a value from the environment": {"mkdocs.yml": "use_directory_urls: !ENV [NOT_SET_ANYWHERE, false]"},
    "left out": {"mkdocs.yml": "exclude_docs: |\n  # why\n  /d/\n  v1.*  \n  !/templates/\ndraft_docs: |\n  wip.md"},
    "a nav": {"mkdocs.yml": "nav:\n- d.md\n- G:\n  - g/index.md\n  - H: g/h.md\n- Away: https://example.com/"},
    "inherited": {
        "mkdocs.yml": "INHERIT: base/all.yml\nextra:\n  f: !!python/name:os.getcwd",
        "base/all.yml": "use_directory_urls: false\nnav:\n- d.md",
    },
}


@pytest.mark.parametrize("name", TREES)
def test_the_sitemap_lists_exactly_what_mkdocs_makes(tmp_path, name):
    common = "site_name: T\nsite_url: https://example.org/\nplugins: []\ntheme: {name: null, custom_dir: theme}\n"
    config = TREES[name] | {"mkdocs.yml": common + TREES[name].get("mkdocs.yml", ""), "theme/main.html": MARK}
    folder = tree(tmp_path, under("docs", FILES) | config)
    generate(folder, "mkdocs")
    ours, theirs = as_files(listed(folder)), written(folder, MARK)
    assert ours == theirs, (sorted(ours - theirs), sorted(theirs - ours))
