"""What the audit finds in a built folder."""

import pytest
from click.testing import CliRunner

from twinmap.commands.cli import main

PAGE = "<!doctype html><p>A page"
SITE = "https://example.org"


@pytest.fixture
def built(folder, xml):
    def make(paths, files, base=SITE):
        maps = {
            "robots.txt": f"Sitemap: {base}/sitemap.xml\n",
            "sitemap.xml": xml.index(f"{base}/sitemap-pages.xml"),
            "sitemap-pages.xml": xml.urlset(*(base + path for path in paths)),
        }
        return folder(maps | files)

    return make


@pytest.mark.parametrize("base", [SITE, SITE + "/learn/physics"])
def test_a_folders_address_is_worked_out_and_its_urls_find_their_files(audit, built, base):
    files = {"index.html": PAGE, "а б/index.html": PAGE, "c.html": PAGE}
    outcome = audit(built(["/", "/%D0%B0%20%D0%B1/", "/c.html"], files, base))
    assert (outcome.problems, outcome.counts["pages_checked"]) == ([], 3)
    assert outcome.checks["robots"] == ("pass" if base == SITE else "skipped")


def test_the_address_is_worked_out_from_the_pages_alone(audit, folder, xml):
    sitemap = xml.urlset(f"{SITE}/learn/", f"{SITE}/learn/a/")
    outcome = audit(folder({"sitemap.xml": sitemap, "index.html": PAGE, "a/index.html": PAGE}))
    assert (outcome.problems, outcome.counts["pages_checked"]) == ([], 2)


def test_base_url_overrides_the_folders_own_idea_of_its_address(audit, built):
    outcome = audit(built(["/"], {"index.html": PAGE}), "--base-url", "https://www.example.org")
    assert outcome.status == 1
    assert "www is mixed with no www" in outcome.text


def test_each_planted_fault_in_a_folder_is_found(audit, built):
    files = {
        "robots.txt": f"User-agent: *\nDisallow: /shut/\nSitemap: {SITE}/sitemap.xml",
        "moved/index.html": '<meta http-equiv="refresh" content="0;url=/new/">',
        "slash/index.html": PAGE,
        "hidden/index.html": '<meta name="robots" content="noindex">',
        "copy/index.html": f'<link rel="canonical" href="{SITE}/">',
        "shut/index.html": PAGE,
    }
    outcome = audit(built(["/gone/", "/moved/", "/slash", "/hidden/", "/copy/", "/shut/"], files))
    assert outcome.kinds == ["status", "redirect", "redirect", "noindex", "canonical", "blocked"]


def test_a_url_never_reaches_a_file_outside_the_folder(audit, built, tmp_path):
    (tmp_path / "outside.html").write_text(PAGE)
    paths = ["/..%2Foutside.html", "/%2E%2E/outside.html", f"/{tmp_path}/outside.html", "/link.html", "/%00"]
    paths.append("/up/outside.html")
    out = built([*paths, "/" + "x" * 300, "/"], {"index.html": PAGE})
    (out / "link.html").symlink_to(tmp_path / "outside.html")
    (out / "up").symlink_to(tmp_path)
    assert audit(out).kinds == ["status"] * 7


def test_a_folder_of_maps_alone_gets_one_warning(audit, built):
    paths = ["/", "/guide/", "/guide/ru/", *(f"/{number}/" for number in range(50))]
    outcome = audit(built(paths, {"guide/index.html": PAGE, "guide/ru/index.html": PAGE, "guide/twinmap.css": ""}))
    assert (outcome.status, outcome.kinds, outcome.checks["status"]) == (0, ["no-pages"], "skipped")


def test_a_folder_that_holds_the_maps_and_only_other_pages_fails(audit, built):
    files = {"map/index.html": PAGE, "map/twinmap.css": "", "docs/a/index.html": PAGE}
    outcome = audit(built(["/map/", "/a/"], files))
    assert (outcome.status, outcome.kinds) == (1, ["no-pages"])


def test_a_lastmod_before_1970_is_an_error(audit_file, xml):
    dates = "0001-01-01T00:00:00+01:00", "1969-12-31", "1970-01-02"
    outcome = audit_file(
        xml.urlset(*(f"<url><loc>{SITE}/{day[:4]}</loc><lastmod>{day}</lastmod></url>" for day in dates))
    )
    assert (outcome.status, outcome.found) == (1, [("lastmod", 3), ("lastmod", 4)])


def test_a_canonical_that_is_no_web_address_is_ignored(audit, built):
    assert audit(built(["/"], {"index.html": '<link rel="canonical" href="file:///doc/index.html">'})).problems == []


def test_a_folder_with_no_listed_page_at_all_gets_one_error(audit, built):
    outcome = audit(built(["/a/", "/b/"], {}))
    assert (outcome.status, outcome.kinds) == (1, ["no-pages"])


def test_language_links_missing_from_a_pages_head_are_a_warning(audit, folder, xml):
    link = f'link rel="alternate" hreflang="en" href="{SITE}/"/>'
    files = {
        "robots.txt": f"Sitemap: {SITE}/sitemap.xml",
        "sitemap.xml": xml.urlset(f"<url><loc>{SITE}/</loc><xhtml:{link}</url>"),
    }
    assert audit(folder(files | {"index.html": PAGE})).kinds == ["hreflang-head"]
    assert audit(folder(files | {"index.html": f"{PAGE}<{link}"})).problems == []


def test_a_local_index_has_the_sitemaps_beside_it_read(audit, folder, xml):
    index = xml.index(*(f"{SITE}/{name}.xml" for name in "abc"))
    out = folder({"index.xml": index, "a.xml": xml.urlset(f"{SITE}/"), "b.xml": xml.urlset(f"{SITE}/")})
    assert audit(out / "index.xml").kinds == ["duplicate", "not-fetched"]


def test_a_folder_without_a_sitemap_fails(audit, folder):
    assert audit(folder({"index.html": PAGE})).kinds == ["no-sitemap"]


@pytest.mark.parametrize("base", [SITE, SITE + "/learn"])
@pytest.mark.parametrize(("options", "kinds"), [([], []), (["--maps-only"], ["no-pages"])])
def test_twinmaps_own_output_passes(audit, folder, tmp_path, base, options, kinds):
    pages = {f"content/{name}.md": f"# On {name}\n\nSome words." for name in ("index", "a", "a.ru", "it's a/оптика")}
    site = folder({"twinmap.toml": f'base_url = "{base}"\nlanguages = ["en", "ru"]', **pages})
    assert CliRunner().invoke(main, ["build", str(site), "-o", str(tmp_path / "built"), *options]).exit_code == 0
    outcome = audit(tmp_path / "built")
    assert (outcome.status, outcome.kinds) == (0, kinds)


NEWS = (
    "<url><loc>https://example.org/</loc><news:news><news:publication><news:name>A</news:name>"
    "<news:language>{}</news:language></news:publication><news:publication_date>2024-01-02</news:publication_date>"
    "<news:title>A</news:title></news:news></url>"
)


@pytest.mark.parametrize(
    ("entry", "is_in_index", "kinds"),
    [
        (NEWS.format("en"), True, []),
        (NEWS.format("English"), True, ["news"]),
        ("https://example.org/", True, ["duplicate"]),
        ("https://example.org/", False, []),
    ],
)
def test_a_second_sitemap_may_repeat_a_page_if_it_is_of_news_or_stands_apart(
    audit, site, xml, entry, is_in_index, kinds
):
    own = ["https://example.org/a.xml", "https://example.org/b.xml"]
    robots = "".join(f"Sitemap: {url}\n" for url in (["https://example.org/sitemap.xml"] if is_in_index else own))
    files = {"a.xml": xml.urlset("https://example.org/"), "b.xml": xml.urlset(entry), "sitemap.xml": xml.index(*own)}
    assert audit(site(["/"], files | {"robots.txt": robots, "index.html": "<title>Home</title>"})).kinds == kinds


def test_a_site_can_have_only_its_links_checked(audit, tmp_path):
    (tmp_path / "index.html").write_text("<title>Home</title>")
    assert (audit(tmp_path).status, audit(tmp_path, "--ignore", "no-sitemap").status) == (1, 0)
