"""Which settings are read, and when --maps-only stops."""

import time

import pytest
from generators import listed, tree, under
from sites import page

from twinmap.load.inputs import load_inputs
from twinmap.load.settings import load_settings
from twinmap.load.site import make_site
from twinmap.model.site import Options

BASE = ("--base-url", "https://example.org")
HUGO = under("content", {"A b.md": "", "posts/p.md": page(title="P")})
MKDOCS = under("docs", ["a.md", "blog/posts/p.md"])


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"hugo.toml": '[languages.en]\nbaseURL="https://a.org"\n[languages.fr]\nbaseURL="https://b.org"'}, "toml:2"),
        ({"hugo.toml": '[permalinks]\nposts="/:sectionslugs/:title/"'}, ":sectionslugs"),
        ({"hugo.toml": '[permalinks]\nposts="/:year/:title/"\n[frontmatter]\ndate=[":fileModTime"]'}, ":year"),
        ({"hugo.toml": '[[module.mounts]]\nsource="more"\ntarget="content/x"', "more/a.md": ""}, "mounts"),
        ({"hugo.toml": '[outputFormats.html]\npath="pages"'}, "outputFormats"),
        ({"hugo.toml": "[versions.v1]\n[versions.v2]"}, "versions"),
        ({"hugo.toml": r"ignoreFiles=['\pL']"}, "ignoreFiles"),
        ({"mkdocs.yml": "site_name: T\nplugins: [blog: {post_url_format: '{categories}'}]"}, "mkdocs.yml:2"),
        ({"mkdocs.yml": "plugins: [material/blog]"}, "posts/p.md"),
        ({"mkdocs.yml": "plugins: [meta, blog]", "docs/blog/.meta.yml": "draft: true"}, "blog"),
        ({"mkdocs.yml": "plugins:\n  monorepo: {}"}, "monorepo"),
        ({"mkdocs.yml": "use_directory_urls: !ENV PRETTY"}, "use_directory_urls"),
        ({"book.toml": '[book]\nsrc="docs"\n[output.epub]', "docs/SUMMARY.md": "- [A](a.md)"}, "html"),
    ],
)
def test_what_cannot_be_honoured_stops_only_the_maps_only_build(tmp_path, files, words):
    folder = tree(tmp_path, HUGO | MKDOCS | files)
    assert words in folder.refusal("--maps-only", *BASE)
    assert not folder.out.exists()
    assert folder.build(*BASE).listed


def test_a_folder_that_the_meta_plugin_makes_drafts_is_never_published(tmp_path):
    files = {
        "mkdocs.yml": "plugins: [meta]",
        "docs/a.md": "",
        "docs/p/.meta.yml": "draft: true",
        "docs/p/b.md": "SECRET",
    }
    built = tree(tmp_path, files).build(*BASE)
    assert (built.listed, built.holds("SECRET")) == ({"/a/"}, False)


@pytest.mark.parametrize(
    "files",
    [
        {"hugo.yml": "baseURL: /"},
        {"hugo.json": '{"BaseURL": "/", "permalinks": {"none": "/:sectionslug/"}}'},
        {"config.toml": 'baseURL = "/"'},
        {"config.yaml": "title: T", "archetypes/default.md": ""},
        {"twinmap.toml": 'import_from = "./hugo.toml"', "hugo.toml": "title = 'T'"},
    ],
)
def test_hugos_settings_are_found_under_each_name(tmp_path, files):
    assert listed(tree(tmp_path, HUGO | files), *BASE) == {"/a-b/", "/posts/p/"}


@pytest.mark.parametrize("text", ['base_url = "https://example.org"\ntitle = "Zola"', "not [ toml"])
def test_another_programs_config_file_is_not_taken_for_hugos(tmp_path, text):
    assert "/A b/" in listed(tree(tmp_path, HUGO | {"config.toml": text}), *BASE)


def test_twinmap_toml_must_say_whether_to_follow_the_generator_beside_it(tmp_path):
    folder = tree(tmp_path, HUGO | {"hugo.toml": "title = 'T'", "twinmap.toml": "title = 'Mine'"})
    assert 'import_from = "hugo.toml"' in folder.refusal("--maps-only", *BASE)
    assert "/A b/" in listed(folder.write({"../twinmap.toml": 'import_from = "none"'}), *BASE)


def test_our_settings_win_but_what_the_generator_excludes_stays_out(tmp_path):
    ours = 'import_from = "mkdocs.yml"\ntitle = "Mine"\nexclude = ["a.md"]'
    files = {"twinmap.toml": ours, "mkdocs.yml": "site_name: T\ndraft_docs: blog/", "docs/b.md": ""}
    folder = tree(tmp_path, MKDOCS | files)
    assert listed(folder, *BASE) == {"/b/"} and load_settings(folder.root).title == "Mine"


def test_hugos_languages_keep_their_order_titles_and_codes(tmp_path):
    text = "defaultContentLanguage: ru\nlanguages:\n  ru:\n  zh-CN: {weight: 2}\n"
    text += "  en: {weight: 1, title: E, locale: en-GB}"
    settings = load_settings(tree(tmp_path, HUGO | {"hugo.yaml": text}).root)
    assert settings.languages == ("ru", "en", "zh-cn")
    assert (settings.language["en"].title, settings.language["en"].code) == ("E", "en-GB")


def test_a_site_wide_sitemap_switch_yields_to_a_pages_own(tmp_path):
    files = {"hugo.toml": "[sitemap]\ndisable = true", "content/in.md": page(sitemap="{disable: false}")}
    assert listed(tree(tmp_path, HUGO | files), *BASE) == {"/in/"}


def test_a_name_that_gives_no_address_can_have_a_slug(tmp_path):
    assert listed(tree(tmp_path, {"hugo.toml": "title='T'", "content/!!!.md": page(slug="wow")}), *BASE) == {"/wow/"}


def test_redirects_become_pages_and_stay_out_of_the_sitemap(tmp_path):
    plugin = "plugins:\n- redirects:\n    redirect_maps: {a.md: blog/posts/p.md, old/README.md: 'https://example.com/'}"
    built = tree(tmp_path / "mkdocs", MKDOCS | {"mkdocs.yml": plugin}).build(*BASE)
    assert "/a/" not in built.listed
    assert "/blog/posts/p/" in built.text("/a/") and "https://example.com/" in built.text("/old/")
    book = {"book.toml": '[output.html.redirect]\n"/x/old.html" = "../a.html"', "src/SUMMARY.md": "- [A](a.md)"}
    built = tree(tmp_path / "book", book | {"src/a.md": ""}).build(*BASE)
    assert "https://example.org/a.html" in built.text("/x/old.html")


@pytest.mark.parametrize(
    ("structure", "names"), [("suffix", "a.md a.fr.md a.de.md a.it.md"), ("folder", "en/a.md fr/a.md de/a.md")]
)
def test_the_i18n_plugins_languages_are_followed(tmp_path, structure, names):
    languages = "[{locale: fr}, {locale: en, default: true}, {locale: de, build: false}]"
    config = f"plugins:\n- i18n:\n    docs_structure: {structure}\n    languages: {languages}"
    assert listed(tree(tmp_path, under("docs", names.split()) | {"mkdocs.yml": config}), *BASE) == {"/a/", "/fr/a/"}


@pytest.mark.parametrize(
    "files",
    [
        {"mkdocs.yml": "INHERIT: mkdocs.yml"},
        {"mkdocs.yml": "- a list"},
        {"hugo.json": "{"},
        {"hugo.yaml": "a: &a [*a]"},
        {"hugo.toml": "[[cascade]]\ndraft = 'perhaps'"},
        {"book.toml": "book = 3"},
        {"twinmap.toml": 'import_from = "hugo.toml"'},
        {"twinmap.toml": 'import_from = "_config.rb"'},
    ],
)
def test_broken_settings_get_a_message_that_names_the_file(tmp_path, files):
    said = tree(tmp_path, HUGO | MKDOCS | files).refusal(*BASE)
    assert "error" in said and any(name in said for name in (*files, "hugo.toml", "_config.rb"))


@pytest.mark.parametrize(
    ("files", "paths"),
    [
        (
            {"_config.yml": "title: J", "_site/x.md": "", "a.md": page("{% include x %} Hi.", permalink="/about/")},
            {"/about/"},
        ),
        (
            {"docusaurus.config.js": "", "docs/a.md": page("import X from 'x'\n\n:::tip\nHi\n:::", slug="/intro")},
            {"/docs/", "/intro/"},
        ),
        ({".obsidian/app.json": "{}", "My note.md": "See [[Other]].", "Other.md": ""}, {"/My note/", "/Other/"}),
        ({".vitepress/config.ts": "", "index.md": page(layout="home"), "a.md": "::: info\nHi\n:::"}, {"/a/"}),
        ({"config.toml": 'base_url="/"', "content/a.md": "+++\ndate=2020-01-01\n[extra]\nx=1\n+++\nHi"}, {"/a/"}),
        ({".eleventy.js": "", "_includes/x.md": "", "node_modules/m/README.md": "", "a.md": "{{ x }} Hi"}, {"/a/"}),
    ],
    ids=["jekyll", "docusaurus", "obsidian", "vitepress", "zola", "eleventy"],
)
def test_a_tree_with_no_importer_builds_by_our_own_rules(tmp_path, files, paths):
    assert tree(tmp_path, files).build(*BASE).listed == paths


def test_a_scheduled_page_stays_private_if_it_is_saved_between_scan_and_assembly(tmp_path):
    files = {"hugo.toml": '[frontmatter]\npublishDate=["live"]', "content/soon.md": page(live="2999-01-01")}
    folder = tree(tmp_path, HUGO | files)
    inputs = load_inputs(load_settings(folder.root), time.time())
    folder.write({"soon.md": "---\nlive: [2999"})
    assert make_site(inputs, Options(), time.time()).pages.keys() == {"/", "/a-b/", "/posts/", "/posts/p/"}
