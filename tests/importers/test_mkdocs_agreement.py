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


# As Material for MkDocs 9.8.3 writes them.
POSTS = {
    "a.md": ("date: 2024-01-31\n---\n\n# What's `new` in [C++](x.md) & Él?", "2024/01/31/whats-new-in-cxmd--él"),
    "b.md": ("date: 2024-02-01T23:30:00-08:00\ntitle: Own title 1.5\n---\n# Other", "2024/02/01/own-title-15"),
    "c.md": ("date:\n  created: 2023-05-06\n  updated: 2024-01-01\nslug: My Slug\n---\n# C", "2023/05/06/My Slug"),
    "deep/no_heading-here.md": ("date: 2022-12-01\n---\nText first.\n\n# Late", "2022/12/01/no-heading-here"),
    "bundle/index.md": ("date: 2022-12-02\n---\n# In a folder", "2022/12/02/in-a-folder"),
    "draft.md": ("date: 2022-12-03\ndraft: true\n---\n# Not yet", ""),
}


def blog(tmp_path, config):
    posts = under("docs/blog/posts", {name: f"---\n{text}\n" for name, (text, _) in POSTS.items()})
    others = {"docs/blog/index.md": "", "docs/own.md": page(slug="other", url="/elsewhere/")}
    return tree(tmp_path, posts | others | {"mkdocs.yml": f"site_name: T\nsite_url: https://example.org/\n{config}"})


def test_blog_posts_are_listed_under_their_dates_and_titles(tmp_path):
    posts = {f"/blog/{address}/" for _, address in POSTS.values() if address}
    assert listed(blog(tmp_path, "plugins: [blog]")) == {"/blog/", "/own/", *posts}


def test_a_blogs_own_address_format_is_followed(tmp_path):
    config = (
        "use_directory_urls: false\nplugins: [blog: {post_url_format: '{date}/{file}', post_url_date_format: yyyy}]"
    )
    assert {"/blog/2024/a.html", "/blog/2022/index.html", "/own.html"} < listed(blog(tmp_path, config))
