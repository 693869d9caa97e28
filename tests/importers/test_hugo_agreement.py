"""On each awkward tree, the sitemap lists exactly the pages that the real Hugo makes from Markdown files."""

import pytest
from generators import HUGO_LAYOUT, MARK, as_files, generate, listed, tree, under, written
from sites import page

NAMES = [
    *("A b.md", "a  c.md", "a - d.md", "a -e.md", "x & y.md", "it's (ok)!.md", "C#.md", "c++.md", "Éa ß İ.md"),
    *("a%20b2.md", "50%.md", "v1.2.md", ".h.md", "#x.md", "t~.md", "README.md", "a,b=c;d.md", "日本 語。.md", "m².md"),
    *("up.MD", "k.markdown", "p.en.md", "p2.fr.md", "Dir X/index.md", "Dir X/o.md", "foo.md", "foo/b.md", " lead.md"),
    *("ΟΔΟΣ.md", "a.b/c.md", "😀 z.md", "both/index.md", "both/_index.md", "both/z.md", "leaf/index.md", "Bø й.md"),
    *("leaf/in/_index.md", "other/index.mdown", "other/part.md", "tags/_index.md", "tags/Foo Bar/_index.md", "en/q.md"),
]
ADDRESSES = {
    "_index.md": page(slug="unused"),
    "s/_index.md": page(slug="sec"),
    "s/p.md": "",
    "s/t/_index.md": page(slug="tt"),
    "s/t/q.md": "",
    "u/_index.md": page(url="/uu/"),
    "u/p.md": "",
    "b/index.md": page(slug="B B"),
    "plain/Leaf B/index.md": "",
    "a1.md": page(url="Foo Bar"),
    "a2.md": page(url="/A2/x.html"),
    "a3.md": page(url="/a3.php"),
    "a4.md": page(url="/a4/v1.2"),
    "a5.md": page(url="/a5/v1.2/"),
    "a6.md": page(url="/a6"),
    "s/a8.md": page(slug="/a8/Y z"),
    "s/a9.md": page(slug="a9.html"),
    "c1.md": page(permalink="/ignored/"),
    "c2.md": page(url="/c2/index.html"),
    "c3.md": page(url="/c 3/é&!/"),
    "c4.md": page(url="/:sections/:slug/z", title="T t"),
    "c5.md": page(url="/price-index.html"),
    "c6.md": page(url="/c%206/"),
    "c8.md": page(slug='"A & b--c -"'),
    "cs/_index.md": page(cascade='{url: "/k/:contentbasename/"}'),
    "cs/p.md": "",
    "feed.md": page(outputs="[rss]"),
}
LANGUAGES = "[languages.en]\nweight=2\n[languages.fr]\nweight=1\n[languages.de]\ndisabled=true\n[languages.pt-BR]\n"
TRANSLATED = {
    **dict.fromkeys(["_index.md", "_index.fr.md", "e.FR.md", "f.de.md", "g.pt-BR.md", "t/p.fr.md", "t/p.md"], ""),
    **dict.fromkeys(["leaf/index.md", "leaf/o.fr.md", "only/index.md", "only/o.fr.md"], ""),
    "a.fr.md": page(url="/absolute/"),
    "b.fr.md": page(url="relative"),
    "c.md": page(url="/c-absolute/"),
    "d.md": page(url="d-relative/"),
    "j.fr.md": page(url="fr/j"),
    "leaf/index.fr.md": page(slug="feuille"),
    "t/_index.md": page(slug="tt"),
}
POSTS = {
    "top.md": page(title="At the top"),
    "posts/_index.md": page(title="All posts", date="2020-01-01"),
    "posts/one.md": page(title='"One: a/b & C\'s — *day*. v1.2?"', date="2021-03-04"),
    "posts/late.md": page(title="Late", date="2021-12-31T23:30:00-05:00", slug="Own Slug"),
    "posts/utc.md": page(title="Привет, мир", date="2021-12-31T23:30:00Z"),
    "posts/local.md": page(title="Local", date="2021-12-31T23:30:00"),
    "posts/2019-05-06-named-file.md": page(title="Named"),
    "posts/sub/_index.md": page(title="Sub", date="2020-02-02"),
    "posts/sub/deep/x.md": page(title="Deep", publishDate="2018-07-08"),
    "posts/Leaf B/index.md": page(title="Leaf", lastmod="2017-01-02"),
    "tags/_index.md": "",
    "tags/red/_index.md": page(title="Red things"),
    "docs/a.md": "",
}
DATED = {
    "a.md": "",
    "future.md": page(date="2999-01-01"),
    "early.md": page(date="2999-01-01", publishDate="2020-01-01"),
    "expired.md": page(expiryDate="2001-01-01"),
    "own.md": page(goesLive="2999-01-01", date="2020-01-01"),
    "gone.md": page(until="2001-01-01"),
    "2999-01-01-soon.md": "",
    "2001-01-01-past.md": "",
}
TWO = ["a.md", "en/b.md", "fr/c.md", "en/drafts/d.md", "en/old.md"]
MOUNT = '[[module.mounts]]\nsource="content/{}"\ntarget="content"\n'
TREES = {
    "names": ("", [*NAMES, "Upper/Index.md", "Upper/part.md"]),
    "names in their own case": ("disablePathToLower=true", NAMES),
    "names without accents": ("removePathAccents=true", NAMES),
    "names in ugly addresses": ("uglyURLs=true", NAMES),
    "a leaf at the root": ("", ["index.md", "a.md", "s/b.md"]),
    "url and slug": ("", ADDRESSES),
    "url and slug in ugly addresses": ("uglyURLs=true", ADDRESSES),
    "one ugly section": ("[uglyURLs]\nposts=true\ndocs=false", POSTS),
    "languages": (LANGUAGES, TRANSLATED),
    "languages all in folders": (f"defaultContentLanguageInSubdir=true\n{LANGUAGES}", TRANSLATED),
    "no default language": ("[languages.fr]\nweight=2\n[languages.de]\nweight=1", ["a.md", "b.fr.md"]),
    "a folder for each language": (
        '[languages.en]\ncontentDir="content/en"\n[languages.fr]\ncontentDir="content/fr"',
        TWO,
    ),
    "mounts": (
        f"[languages.en]\n[languages.fr]\n{MOUNT.format('en')}files=['! drafts/**', '! old.md']\n"
        f"{MOUNT.format('fr')}sites.matrix.languages=['fr']",
        TWO,
    ),
    "ignored files": (r"ignoreFiles=['content/en/drafts', 'old\.md$', 'fr$']", TWO),
    "permalinks by date": (
        'timeZone="Asia/Tokyo"\n[permalinks]\nposts="/:year/:month/:day/:slug/"\nnone="/:sectionslug/"',
        POSTS,
    ),
    "permalinks by name": ('[permalinks]\nposts="/B/:sections[1:]/:contentbasename"\n"/"="/pages/:title/"', POSTS),
    "permalinks to files": ('[permalinks]\nposts="/:section/:06/:1/:monthname/:title.html"\ntags="/t/:slug/"', POSTS),
    "permalinks by kind": (
        '[permalinks.page]\nposts="/:sections/:slugorcontentbasename/"\n[permalinks.section]\nposts="/b/:slug/"\n'
        '[permalinks.term]\ntags="/t/:slug/"\n[permalinks.taxonomy]\ntags="/t/"',
        POSTS,
    ),
    "permalinks in a list": ('[[permalinks]]\npattern="/p/:title/"\ntarget={path="/posts/**", kind="page"}', POSTS),
    "ugly permalinks": ('uglyURLs=true\n[permalinks]\nposts="/:year/:title/"', POSTS),
    "ugly permalinks to files": ('uglyURLs=true\n[permalinks]\nposts="/:year/:title.html"', POSTS),
    "dates in file names": (
        '[frontmatter]\ndate=[":filename", ":default"]\n[permalinks]\nposts="/:year/:slug/"',
        POSTS,
    ),
    "slugs from file names": ('[frontmatter]\ndate=[":filename", ":default"]', POSTS),
    "no taxonomies": ('disableKinds=["taxonomy", "term", "RSS"]', POSTS),
    "no sections": ('disableKinds=["section"]', POSTS),
    "pages without html": ('[outputs]\nsection=["rss"]', POSTS),
    "a cascade in the settings": ('[[cascade]]\nbuild.render="never"\ntarget.path="/posts/sub/**"', POSTS),
    "dates": ("", DATED),
    "future and expired pages built": ("buildFuture=true\nbuildExpired=true", DATED),
    "dates under other keys": ('[frontmatter]\npublishDate=["goesLive", ":filename"]\nexpiryDate=["until"]', DATED),
}


@pytest.mark.parametrize("name", TREES)
def test_the_sitemap_lists_exactly_what_hugo_makes(tmp_path, name):
    settings, files = TREES[name]
    config = {"hugo.toml": f'baseURL="https://example.org/"\n{settings}\n', "layouts/all.html": HUGO_LAYOUT}
    folder = tree(tmp_path, under("content", files) | config)
    generate(folder, "hugo")
    ours, theirs = as_files(listed(folder)), written(folder, MARK) - {"other/index.html", "other.html"}
    assert ours == theirs, (sorted(ours - theirs), sorted(theirs - ours))


def test_config_folders_merge_as_in_a_production_build(tmp_path):
    config = {
        "config/_default/hugo.yaml": "BASEURL: https://example.org/\nuglyurls: true\n",
        "config/_default/languages.en.toml": "weight=1",
        "config/_default/languages.fr.toml": "weight=2",
        "config/_default/permalinks.json": '{"s": "/x/:contentbasename/"}',
        "config/production/config.toml": "uglyURLs=false",
        "config/staging/hugo.toml": "disablePathToLower=true",
        "layouts/all.html": HUGO_LAYOUT,
    }
    folder = tree(tmp_path, under("content", ["A.md", "s/b.fr.md"]) | config)
    generate(folder, "hugo")
    assert as_files(listed(folder)) == written(folder, MARK) == {"a/index.html", "fr/x/b/index.html"}
