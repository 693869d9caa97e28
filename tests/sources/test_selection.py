"""Which pages of a built folder are listed, at which address, and what happens to the files that were there."""

import gzip
import os
import shutil

import pytest
from html_folders import BASE, html, linked, urlset
from sites import Built, Folder, page, run, snapshot

PAGES = linked({"a.html": html("Alpha"), "b/index.html": html("Beta"), "c.html": html("Gamma")})


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("x.html", html("SECRET", head='<META NAME="Robots" CONTENT="NOINDEX,follow">'), "noindex"),
        ("x.html", html("SECRET", head='<meta name="googlebot" content="none">'), "noindex"),
        ("x.html", html("SECRET", head="<meta http-equiv=refresh content=\"0;URL='a.html'\">"), "redirects"),
        ("x.html", html("SECRET", head=canonical(f"{BASE}/a.html")), "canonical"),
        ("x.html", html("SECRET", head=canonical("https://other.example/post/1")), "canonical"),
        ("404.html", html("SECRET"), "do not exist"),
        ("ru/404/index.html", html("SECRET"), "do not exist"),
        ("genindex.html", html("SECRET"), "word index"),
        ("page/2/index.html", html("Home", "SECRET"), "later page"),
        ("x.html", html("SECRET", "<form><input type=password></form>"), "password"),
        ("x.html", html("SECRET", head='<meta name="bingbot" content="noindex">'), "noindex"),
        ("api/500.html", html("500: Internal Server Error"), "error page"),
        ("search.html", html("Search", "<form><input name=q></form>"), "search form"),
        ("404.de.html", html("SECRET"), "do not exist"),
        ("a/error404.html", html("Lost?"), "error page"),
        ("error.html", html("Something went wrong"), "error page"),
        ("oshibka.html", html("Страница не найдена"), "error page"),
        ("about", html("SECRET"), "does not end in .html"),
        ("x.php", "<?php echo 'SECRET';", "a server must run it"),
        ("x.xhtml", '<html><title>X</title><script/><meta name="robots" content="noindex"/></html>', "noindex"),
        ("x.html", "", "empty"),
        ("x.html", html("SECRET", " " * 11_000_000), "limit of 10 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_page_that_is_not_for_listing_is_left_out_and_named(built_folder, name, text, why):
    built = built_folder(linked({"a.html": html("Alpha"), name: text})).map()
    assert built.listed == set(built.on_map()) - {"/"} == {"/a.html"}
    assert name in built.said and why in built.said


PARTS = "".join(f"<h2>Part {n}</h2><p>Here we go through case {n} step by step, and mend it.</p>" for n in range(12))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("status/500.html", html("500 Internal Server Error", PARTS)),
        ("status/418.html", html("418 I'm a teapot")),
        ("glossary/error.html", html("Error")),
        ("genindex.html", html("Index theory", PARTS)),
        ("python3.html", "<title>Python 3</title><h1>Python 3</h1><a href=/>Home</a>"),
        ("python/page/2/index.html", "<title>Python - Page 2</title><h1>Python</h1><img src=2.png>"),
    ],
    ids=lambda value: value[:20],
)
def test_a_page_that_is_only_named_like_an_error_page_or_a_finding_aid_is_listed(built_folder, name, text):
    first = "<title>Python</title><h1>Python</h1><a href=/>Home</a>"
    assert len(built_folder(linked({"python.html": first, name: text})).map().listed) == 2


@pytest.mark.parametrize("linked_to", ["latest", "v3"])
def test_a_folder_with_a_symbolic_link_is_listed_once_as_visitors_reach_it(built_folder, linked_to):
    pages = {"v3/index.html": html("Manual", links=["guide.html", "new.html"]), "v3/guide.html": html("Guide")}
    draft = {"v3/new.html": html("Plans"), "../src/v3/new.md": page(title="Plans", draft=True)}
    folder = built_folder({"index.html": html("Home", links=[f"{linked_to}/"])} | pages | draft)
    (folder.out / "latest").symlink_to("v3")
    assert folder.map().listed == {f"/{linked_to}/", f"/{linked_to}/guide.html"}


@pytest.mark.parametrize(
    "head", ['<meta http-equiv="refresh" content="60">', canonical("file:///usr/share/x.html"), canonical("x.html#top")]
)
def test_a_page_that_only_looks_like_a_redirect_or_a_copy_is_listed(built_folder, head):
    assert built_folder(linked({"x.html": html("X", head=head)})).map().listed == {"/x.html"}


def test_a_page_that_nothing_leads_to_is_listed_only_by_include(built_folder):
    folder = built_folder(PAGES | {"drafts/x.html": html("SECRET"), "landing/index.html": html("Offer")})
    assert folder.map().listed == {"/a.html", "/b/", "/c.html"}
    folder.write({"../twinmap.toml": 'include = ["landing/"]\nexclude = ["/c"]'})
    assert folder.map().listed == {"/a.html", "/b/", "/landing/"}


@pytest.mark.parametrize(
    "link",
    [
        "é 1/",
        "%C3%A9%201",
        "/docs/é 1/index.html?x#y",
        f"{BASE}/docs/é%201/",
        "http://EXAMPLE.org/docs/é 1",
        "x/../é 1\\",
    ],
)
def test_links_are_followed_in_every_spelling(built_folder, link):
    folder = built_folder({"index.html": html("Home", links=[link]), "é 1/index.html": html("X")})
    assert folder.map(base_url=f"{BASE}/docs").listed == {"/é 1/"}


def test_the_address_is_the_canonical_or_the_old_sitemaps_spelling(built_folder):
    folder = built_folder(PAGES | {"a.html": html("A", head=canonical(f"{BASE}/a"))})
    folder.write({"sitemap.xml": urlset("/", "/a.html", "/b/index.html", "/c/")})
    assert all(folder.map("--force").listed == {"/a", "/b/index.html", "/c/"} for _ in range(2))


@pytest.mark.parametrize(
    "files", [{"a.html": html("A", head=canonical(f"{BASE}/docs/a"))}, {"sitemap.xml": urlset("/docs/", "/docs/b/")}]
)
def test_the_base_url_is_found_in_the_pages(built_folder, files):
    built = built_folder(PAGES | files).map("--force", base_url=None)
    assert f"Sitemap: {BASE}/docs/sitemap.xml" in built.text("/robots.txt")


def test_a_base_url_is_asked_for_where_the_pages_give_none_or_a_local_one(built_folder):
    files = {"a.html": html("A", head=canonical("http://localhost:4000/a.html"))}
    folder = built_folder(PAGES | files)
    assert "--base-url" in folder.refusal(base_url=None)
    built = folder.map()
    assert "/a.html" in built.listed and "localhost:4000" in built.said


def test_what_a_current_sitemap_omits_stays_out_even_once_ours_replaces_it(built_folder):
    folder = built_folder(PAGES | {"d.html": html("Delta"), "sitemap.xml": urlset("/", "/a.html", "/b/", "/d.html")})
    assert "--force" in folder.refusal()
    first = snapshot(folder.map("--force").out)
    shutil.rmtree(folder.root / ".twinmap")
    built = folder.map()
    assert (built.listed, snapshot(built.out)) == ({"/a.html", "/b/", "/d.html"}, first)
    folder.write({"a.html": html("Alpha", links=["new.html"]), "new.html": html("New")})
    assert "/new.html" in folder.map().listed


@pytest.mark.parametrize("flaw", ["dead", "old"])
def test_a_stale_sitemap_keeps_no_page_out(built_folder, flaw):
    folder = built_folder(PAGES | {"sitemap.xml": urlset("/", "/a.html", "/b/", *["/gone/"] * (flaw == "dead"))})
    if flaw == "old":
        os.utime(folder.out / "sitemap.xml", (1e9, 1e9))
    built = folder.map("--force")
    assert "/c.html" in built.listed
    assert ("no page is there: 1" in built.said) == (flaw == "dead")


def test_a_plain_list_stays_one_with_its_gzip_twin(built_folder):
    old = urlset("/", "/a.html", "/b/", "/c.html")
    folder = built_folder(PAGES | {"sitemap.xml": old, "sitemap.xml.gz": gzip.compress(old.encode())})
    for _ in range(2):
        built = folder.map("--force")
        assert list(built.sitemaps) == ["/sitemap.xml"]
        assert gzip.decompress(built.file("/sitemap.xml.gz").read_bytes()).decode() == built.text("/sitemap.xml")


def test_the_generators_other_sitemaps_go_and_anothers_stay(built_folder):
    index = f"<sitemapindex><sitemap><loc>{BASE}/en/sitemap.xml</loc></sitemap></sitemapindex>"
    files = {
        "sitemap-index.xml": index,
        "en/sitemap.xml": urlset("/a.html"),
        "sitemap-forum.xml": urlset("/t/1", "/t/2"),
    }
    rules = f"User-agent: *\nDisallow: /c.html\nSitemap: {BASE}/sitemap-index.xml\nSitemap: {BASE}/sitemap-forum.xml"
    folder = built_folder(PAGES | files | {"robots.txt": rules})
    assert "en/sitemap.xml" in folder.refusal()
    built = folder.map("--force")
    assert [name for name in files if (folder.out / name).exists()] == ["sitemap-forum.xml"]
    assert "sitemap-index" not in built.text("/robots.txt") and "sitemap-forum" in built.text("/robots.txt")
    assert "/c.html" in built.on_map() and "/c.html" not in built.listed


def test_a_source_that_says_draft_hides_its_page_whatever_else_is_in_it(built_folder):
    sources = {"../src/a.md": page(title="Alpha", draft=True, priority="high"), "../src/b.md": b"\xff\x00"}
    sources |= {"../src/c.md": page(title="Gamma", priority="high")}
    assert built_folder(PAGES | sources).map().listed == {"/b/", "/c.html"}


def test_an_unrelated_file_of_the_same_name_is_no_source(built_folder):
    assert "/a.html" in built_folder(PAGES | {"../notes/a.md": page(title="Shopping", draft=True)}).map().listed


def test_an_owners_page_at_the_maps_address_is_never_overwritten(built_folder):
    folder = built_folder(PAGES | {"map/index.html": html("How to find us")})
    assert "[twinmap]" in folder.refusal("--force")
    folder.write({"../twinmap.toml": '[map]\npath = "/site-map/"', "a.html": html("A", links=["map/"])}).map()
    assert "How to find us" in (folder.out / "map/index.html").read_text()


def test_mapping_our_own_build_removes_no_page(site):
    folder = site({"a.md": "# A", "s/b.md": "# B"})
    folder.build()
    assert run("map", folder.out, "--site", folder.root).exit_code == 0
    assert (folder.out / "a/index.html").exists() and (folder.out / "s/b/index.html").exists()
    (folder.root / "content/a.md").unlink()
    assert not folder.build().file("/a/").exists()


def test_mapping_our_own_build_lists_the_pages_that_only_its_map_leads_to(site, tmp_path):
    files = {f"s/p{number}.md": "" for number in range(40)} | {"../static/thanks.html": "<title>Thanks</title>"}
    folder = site(files, 'static = "static"\n[map]\nlinks_per_page = 10')
    built = folder.build()
    listed = built.listed
    (tmp_path / "elsewhere").mkdir()
    for _ in range(2):
        assert run("map", folder.out, "--site", tmp_path / "elsewhere").exit_code == 0
        assert Built(folder.out, built.base_url).listed == listed


def test_maps_only_into_a_folder_of_pages_lists_those_pages(built_folder):
    folder = built_folder(PAGES | {"../content/elsewhere.md": page(priority="high")})
    built = Folder(folder.root, folder.out).build("--maps-only", "--base-url", BASE)
    assert built.listed == {"/a.html", "/b/", "/c.html"}


def test_no_state_is_kept_in_a_folder_that_is_itself_published(built_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("click.get_app_dir", lambda name: str(tmp_path / "private"))
    folder = built_folder(PAGES | {"hidden-plan.html": html("SECRET"), "robots.txt": "User-agent: *\nDisallow: /x"})
    before = snapshot(folder.out)
    monkeypatch.chdir(folder.out)
    for _ in range(2):
        assert run("map", ".", "--base-url", BASE).exit_code == 0
    added = [data for name, data in snapshot(folder.out).items() if name not in before]
    assert not any(b"hidden-plan" in data or b"SECRET" in data for data in added)
    assert (folder.out / "robots.txt").read_text().count("Disallow: /x") == 1
    assert "no links lead to it from the home page" in run("explain", "hidden-plan.html").output


def test_explain_and_submit_give_the_same_answer_as_the_maps(built_folder):
    files = {"../twinmap.toml": '[indexnow]\nkey = "12345678"', "../content/dropped.md": "# Dropped"}
    folder = built_folder(PAGES | files | {"c.html": html("Gamma", head='<meta name="robots" content="noindex">')})
    built = folder.map()
    sent = run("submit", folder.root, "--dry-run").output.splitlines()[:-1]
    assert {built.path(line.split()[1]) for line in sent} == set(built.entries)
    for name, answer in (("/b", "yes"), (f"{BASE}/c.html", "no"), (folder.root / "content/dropped.md", "no")):
        assert f"in sitemap   {answer}" in run("explain", name, "--site", folder.root).output
    Folder(folder.root, folder.root / "ours").build("--base-url", BASE)
    assert "in sitemap   yes" in run("explain", "/dropped/", "--site", folder.root).output


def test_only_changed_files_are_parsed_again(built_folder, monkeypatch):
    from twinmap.disk.stamps import stamp_of
    from twinmap.sources.html import scan

    monkeypatch.setattr(scan, "settled_stamp", lambda stat, now: stamp_of(stat))
    folder, read, real = built_folder(PAGES), [], scan.read_page
    for _ in range(2):
        folder.map()
    monkeypatch.setattr(scan, "read_page", lambda data, url, file, **_: read.append(file) or real(data, url, file))
    assert folder.write({"a.html": html("Renamed page")}).map().label("/a.html") == "Renamed page"
    assert read == ["a.html"]


@pytest.mark.parametrize(
    "text", [b"\x00\xff\x1f" * 500, b"<div>" * 3000 + b"Deep", b'<a href="http://[x">', b"<frameset>"]
)
def test_a_broken_page_is_no_crash(built_folder, text):
    assert "/a.html" in built_folder(linked({"a.html": html("A"), "x.html": text})).map().listed
