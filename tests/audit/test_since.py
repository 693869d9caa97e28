"""What `audit --since` says of the changes between two states of a site."""

import shutil
import subprocess
from urllib.parse import unquote

import pytest
from html_folders import BASE, html
from sites import page, run

TEXT = "<p>A lens bends light towards its focus.</p>"


def changes(outcome, base=BASE):
    rows = outcome.report["changes"]
    return {row["url"].removeprefix(base): (row["kind"], row["to"].removeprefix(base), row["broken"]) for row in rows}


def article(title, text=TEXT):
    return f"<!doctype html><title>{title}</title><main><h1>{title}</h1>{text}</main>"


@pytest.fixture
def state(site):
    def make(name, pages, others={}, base=BASE):  # noqa: B006
        files = {f"{path[1:]}index.html": text for path, text in pages.items()}
        return site(pages, files | others, base, name)

    return make


def test_each_kind_of_change_is_told_apart(audit, state):
    names = ("same", "edited", "deleted", "aliased", "hidden", "ruled")
    pages = {f"/{name}/": html(name) for name in names}
    old = state("old", pages | {"/lenses/": article("Lenses")})
    new = state(
        "new",
        {
            "/same/": html("same"),
            "/edited/": html("edited", "<p>More."),
            "/optics/": article("Lenses"),
            "/a/": html("a"),
        },
        {
            "aliased/index.html": '<meta http-equiv="refresh" content="0;url=/same/">',
            "hidden/index.html": html("hidden"),
            "_redirects": "/ruled/* https://example.com/:splat 301",
        },
    )
    outcome = audit(new, "--since", old)
    assert changes(outcome) == {
        "/deleted/": ("removed", "", True),
        "/aliased/": ("moved", "/same/", False),
        "/lenses/": ("moved", "/optics/", True),
        "/ruled/": ("moved", "https://example.com/", False),
        "/hidden/": ("delisted", "", False),
        "/a/": ("added", "", False),
        "/edited/": ("changed", "", False),
    }
    assert (outcome.status, outcome.kinds) == (1, ["gone", "delisted", "gone"])
    assert f'it moved to {BASE}/optics/; add "/lenses/" = "/optics/" under [redirects]' in outcome.text
    assert "moved    /lenses/ -> /optics/ (broken)" in run("audit", new, "--since", old).output


@pytest.mark.parametrize(
    ("pages", "to"),
    [
        ({"/new/": article("Lenses", "<p>All of it was written again.")}, "/new/"),
        ({"/new/": article("Optics")}, "/new/"),
        ({"/new/": article("Optics", "<p>Nothing is the same.")}, ""),
        ({"/one/": article("Lenses"), "/two/": article("Lenses")}, ""),
    ],
)
def test_a_move_is_named_only_where_one_page_has_the_text_or_the_title(audit, state, pages, to):
    outcome = audit(state("new", pages), "--since", state("old", {"/old/": article("Lenses")}))
    assert changes(outcome)["/old/"] == ("moved" if to else "removed", to, True)


def test_a_redirect_that_leads_nowhere_keeps_no_address(audit, state):
    new = state("new", {"/": html("Home")}, {"_redirects": "/a/ /b/"})
    outcome = audit(new, "--since", state("old", {"/": html("Home"), "/a/": html("A")}))
    assert (outcome.kinds, f"redirects to {BASE}/b/, which has no file" in outcome.text) == (["gone"], True)


def test_an_address_that_was_dead_already_is_no_loss(audit, site):
    old = site(["/", "/a/"], {"index.html": html("Home")}, name="old")
    assert audit(site(["/"], {"index.html": html("Home")}), "--since", old).problems == []


def test_deliberate_removals_are_accepted(audit, state, tmp_path):
    old = state("old", {path: html(path) for path in ("/", "/a/", "/a/b/", "/tags/x/", "/я/")})
    new = state("new", {"/": html("/")})
    (tmp_path / "removed.txt").write_text("# closed for good\n/tags/*\n\n/%D1%8F/\n")
    outcome = audit(new, "--since", old, "--allow-removed", "/a/", "--allow-removed-from", tmp_path / "removed.txt")
    assert [url for url, change in changes(outcome).items() if change[2]] == ["/a/b/"]
    assert (outcome.kinds, "--allow-removed /a/b/" in outcome.text) == (["gone"], True)


@pytest.mark.parametrize(("edited", "kinds"), [(0, ["false-lastmod"]), (3, [])])
def test_dates_that_moved_without_the_text_are_a_warning(audit, folder, xml, edited, kinds):
    def build(name, year, edited):
        dates = {number: f"{year}-01-0{number + 1}" for number in range(6)}
        entries = [f"<url><loc>{BASE}/{n}.html</loc><lastmod>{date}</lastmod></url>" for n, date in dates.items()]
        files = {f"{n}.html": html(n, f"<time>{date}</time><p>{n < edited}") for n, date in dates.items()}
        return folder(files | {"sitemap.xml": xml.urlset(*entries), "robots.txt": f"Sitemap: {BASE}/sitemap.xml"}, name)

    outcome = audit(build("new", 2021, edited), "--since", build("old", 2020, 0))
    assert (outcome.kinds, len(changes(outcome))) == (kinds, edited)


def test_two_sitemap_files_are_compared_by_their_lists_and_dates(audit, folder, xml):
    def dated(day):
        return f"<url><loc>{BASE}/</loc><lastmod>{day}</lastmod></url>"

    old, new = xml.urlset(dated("2020-01-01"), f"{BASE}/a/"), xml.urlset(dated("2020-01-02"), f"{BASE}/b/")
    out = folder({"old.xml": old, "new.xml": new})
    outcome = audit(out / "new.xml", "--since", out / "old.xml")
    assert changes(outcome) == {"/a/": ("removed", "", True), "/b/": ("added", "", False), "/": ("changed", "", False)}


def test_the_live_site_serves_as_the_earlier_state_and_only_a_sample_is_fetched(audit, state, server):
    pages = {f"/{number}/": html(number) for number in range(130)}
    server.publish(pages | {"/lenses/": article("Lenses")})
    outcome = audit(state("new", pages | {"/optics/": article("Lenses")}, base=server.url), "--since", server.url)
    assert changes(outcome, server.url) == {"/lenses/": ("moved", "/optics/", True)}
    assert sum(path.endswith("/") for path in server.asked) == 101


def test_a_staging_server_is_compared_with_the_live_site_by_path(audit, server, other_server):
    other_server.publish({"/": html("Home"), "/a/": html("A"), "/b/": html("B")})
    server.publish({"/": html("Home"), "/c/": html("C")})
    server.routes["/a/"] = (301, {"Location": "/c/"}, "")
    outcome = audit(server.url, "--since", other_server.url)
    assert changes(outcome, server.url) == {"/a/": ("moved", "/c/", False), "/b/": ("removed", "", True)}


def test_an_earlier_copy_is_asked_in_place_of_the_host_that_it_names(audit, state, server, other_server, xml):
    public = other_server.url
    server.routes |= {"/sitemap.xml": xml.urlset(f"{public}/a/"), "/a/": article("Lenses")}
    outcome = audit(state("new", {"/b/": article("Lenses")}, base=public), "--since", server.url)
    assert (changes(outcome, public), other_server.asked) == ({"/a/": ("moved", "/b/", True)}, [])


def test_an_earlier_site_with_no_sitemap_is_read_by_its_links(audit, state, folder):
    old = folder({"index.html": html("Home", links=["a/"]), "a/index.html": html("A")}, "old")
    outcome = audit(state("new", {"/": html("Home")}), "--since", old)
    assert (outcome.kinds, changes(outcome)["/a/"]) == (["gone"], ("removed", "", True))


@pytest.mark.parametrize("sitemap", [(500, {}, ""), "<urlset><url><loc>{url}/</loc></url><url><lo"])
def test_an_earlier_site_that_cannot_be_read_fails_the_audit(audit, state, server, sitemap):
    server.publish({})
    server.routes["/sitemap.xml"] = sitemap.format(url=server.url) if isinstance(sitemap, str) else sitemap
    outcome = audit(state("new", {"/": html("Home")}, base=server.url), "--since", server.url)
    assert (outcome.status, outcome.kinds) == (1, ["not-compared"])


def test_an_earlier_index_without_its_sitemaps_fails_the_audit(audit, state, folder, xml):
    old = folder({"index.xml": xml.index(f"{BASE}/a.xml", f"{BASE}/b.xml"), "a.xml": xml.urlset(f"{BASE}/")}, "old")
    assert audit(state("new", {"/": html("Home")}), "--since", old / "index.xml").kinds == ["not-compared"]


def test_another_hosts_sitemap_in_the_earlier_robots_txt_does_not_hinder_the_comparison(audit, state):
    robots = f"Sitemap: {BASE}/sitemap.xml\nSitemap: https://blog.example.org/sitemap.xml"
    old = state("old", {"/": html("Home")}, {"robots.txt": robots})
    assert audit(state("new", {"/": html("Home")}), "--since", old).problems == []


@pytest.mark.parametrize(
    ("pattern", "broken"),
    [("/a*", {"/A/"}), ("/a,b/", {"/A/", "/a[1]/"}), ("/a[1]/", {"/A/", "/a,b/"}), ("", {"/A/", "/a,b/", "/a[1]/"})],
)
def test_only_a_star_is_special_in_an_accepted_removal(audit, site, pattern, broken):
    old = site(["/", "/A/", "/a,b/", "/a%5B1%5D/"], {}, name="old") / "sitemap.xml"
    outcome = audit(site(["/"], {"index.html": html("Home")}), "--since", old, "--allow-removed", pattern)
    assert {unquote(url) for url, change in changes(outcome).items() if change[2]} == broken


@pytest.mark.skipif(not shutil.which("hugo"), reason="needs Hugo")
def test_ten_changes_between_two_builds_by_hugo_are_each_classed_rightly(audit, folder, tmp_path):
    def post(name, title=None, **header):
        return page(f"This is all that there is to say about {name}.", title=title or name, **header)

    def build(name, posts):
        layout = (
            "<!doctype html><html lang=en><title>{{ .Title }} | Site</title><nav><a href=/>Home</a></nav><main>"
            "<h1>{{ .Title }}</h1>{{ .Content }}{{ range .Pages }}<a href={{ .RelPermalink }}>{{ .Title }}</a>{{ end }}"
        )
        files = {
            "hugo.toml": f'baseURL = "{BASE}/docs/"\ndisableKinds = ["taxonomy", "term"]',
            "layouts/all.html": layout,
        }
        source = folder(files | {f"content/{path}.md": text for path, text in posts.items()}, name)
        subprocess.run(["hugo", "--quiet"], cwd=source, check=True)
        return source / "public"

    old = build("old", {name: post(name) for name in ("kept", *"abcdefghij")})
    posts = {
        "kept": post("kept", aliases="[/j/]"),
        "a2": post("a"),
        "sub/b": post("b"),
        "c": post("c", slug="c2"),
        "d2": post("d", title="Retitled"),
        "e2": post("another matter", title="e"),
        "g": post("g", draft="true"),
        "h2": post("h", aliases="[/h/]"),
        "i": post("i", url="/deep/i/", aliases="[/i/]"),
    }
    assert changes(audit(build("new", posts), "--since", old), f"{BASE}/docs") == {
        "/a/": ("moved", "/a2/", True),
        "/b/": ("moved", "/sub/b/", True),
        "/c/": ("moved", "/c2/", True),
        "/d/": ("moved", "/d2/", True),
        "/e/": ("moved", "/e2/", True),
        "/f/": ("removed", "", True),
        "/g/": ("removed", "", True),
        "/h/": ("moved", "/h2/", False),
        "/i/": ("moved", "/deep/i/", False),
        "/j/": ("moved", "/kept/", False),
        "/sub/": ("added", "", False),
        "/": ("changed", "", False),
    }
