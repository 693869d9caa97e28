"""What the audit says of anchors and of the files that pages load, and how it names the pages that hold them."""

import pytest
from html_folders import BASE, HtmlFolder, html
from lxml.html import document_fromstring
from sites import run

from twinmap.sources.html.page import read_page

TARGET = html(
    "Target",
    '<h2 id="here">H</h2><a name="old"></a><p id="я б" hidden><p id="a%20b"><input name="field">'
    '<template><p id="unused"></p></template>',
)


def broken(outcome):
    rows = (problem for problem in outcome.problems if "urls" in problem)
    return {(problem["kind"], url.removeprefix(BASE)) for problem in rows for url in problem["urls"]}


@pytest.mark.parametrize(
    ("fragment", "is_found"),
    [
        *((name, True) for name in ("here", "old", "я б", "%D1%8F%20%D0%B1", "a%20b", "a b", "here ", "", "ToP")),
        *((name, True) for name in (":~:text=words", "here:~:text=words", "/route", "!route")),
        *((name, False) for name in ("gone", "HERE", "field", "unused", "gone:~:text=words", "%")),
    ],
)
@pytest.mark.parametrize("way", ["", "a.html", "a.html?from=menu", "/moved"])
def test_an_anchor_is_found_as_a_browser_finds_it(audit, site, fragment, is_found, way):
    link = f'<a href="{way}#{fragment}">x</a>'
    files = {"index.html": html("Home", link * bool(way), links=["a.html"]), "a.html": TARGET + link * (not way)}
    outcome = audit(site(["/", "/a.html"], files | {"_redirects": "/moved /a.html"}))
    assert outcome.kinds == ([] if is_found else ["dead-anchor"])


def test_a_fragment_counts_from_the_base_and_only_in_a_page_that_is_there(audit, site):
    links = ["#here", "#home", "gone.html#x", "paper.pdf#page=2", "https://example.com/#x", "#heres"]
    files = {"index.html": html("Home", '<p id="home">', '<base href="/a.html">', links=links), "a.html": TARGET}
    outcome = audit(site(["/"], files | {"paper.pdf": "%PDF"}), "--ignore", "unlisted")
    expected = {("dead-anchor", "/a.html#home"), ("dead-anchor", "/a.html#heres"), ("dead-link", "/gone.html")}
    assert (broken(outcome), "did you mean #here?" in outcome.text) == (expected, True)


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="{}">',
        '<img src="ok.png" srcset="ok.png 1x,{} 2x">',
        '<picture><source srcset="{}?w=1,2 100w"><img src="ok.png"></picture>',
        '<video poster="{}"><a href="/">Home</a></video>',
        '<video><source src="ok.png"><track src="{}"></video>',
        '<audio src="{}#t=5"></audio>',
        '<script src="{}"></script>',
        '<link rel="Stylesheet" href="{}?v=1">',
        '<link rel="shortcut icon" href="{}">',
        '<link rel="preload" as="image" imagesrcset="{} 1x">',
        '<object data="{}"></object>',
        '<embed src="{}">',
        '<input type="image" src="{}">',
        '<svg><use xlink:href="{}#icon"/><use href="#own"/></svg>',
        """<div style="background: url('{}')"><a href="/">Home</a></div>""",
        '<div hidden><noscript><img src="{}"></noscript></div>',
    ],
)
def test_each_way_to_load_a_file_is_checked(audit, site, markup):
    out = site(["/"], {"index.html": html("Home", markup.format("my%20file.x")), "ok.png": "png"})
    assert [(kind, url.partition("?")[0]) for kind, url in broken(audit(out))] == [("missing-file", "/my%20file.x")]
    (out / "my file.x").write_text("there")
    assert audit(out).problems == []


def test_a_file_on_its_authors_disk_is_missing(audit, site):
    paths = ["C:\\Users\\a.png", "file:///home/b.png"]
    outcome = audit(site(["/"], {"index.html": html("Home", "".join(f'<img src="{path}">' for path in paths))}))
    assert broken(outcome) == {("missing-file", path) for path in paths}


def test_what_no_browser_loads_from_the_site_is_no_fault(audit, site):
    body = (
        '<img src="data:image/png;base64,AAAA" data-src="no.png"><img src=""><img src="//example.com/no.png">'
        '<link rel="pingback" href="no.php"><link rev="made" href="a@example.org"><form action="no"></form>'
        '<template><img src="no.png"></template><!-- <img src="no.png"> --><script src="app.js"></script>'
    )
    part = '<html><img src="{{ logo }}"><a href="{{ link }}">'
    files = {"app.js": f"write('{part}')", "source.txt": part, "macros.html": part, "shop/index.php": part}
    home = html("Home", body, links=["source.txt", "shop/", "shop/index.php", "b/c"])
    files |= {"index.html": home, "b/c.html": html("C", links=["../source.txt"])}
    assert audit(site(["/", "/b/c.html"], files)).problems == []


def test_a_page_that_nothing_links_to_is_checked_and_not_called_unlisted(audit, site):
    files = {"index.html": html("Home"), "404.html": html("Not found", '<img src="/sad.png">', links=["thanks.html"])}
    outcome = audit(site(["/"], files | {"thanks.html": html("Thanks", links=["/gone/"])}))
    assert (len(outcome.problems), broken(outcome)) == (2, {("missing-file", "/sad.png"), ("dead-link", "/gone/")})


def test_a_fault_of_the_theme_is_one_finding_that_names_every_page(audit, site):
    theme = '<a href="#main">Skip</a><img src="img/logo.png"><script src="/app.js?v={}"></script><a href="/lost/">x</a>'
    paths = [f"/{number}/" for number in range(12)]
    files = {f"{path[1:]}index.html": html(path, theme.format(path[1:-1])) for path in paths}
    out = site(["/", *paths], files | {"index.html": html("Home", links=paths)})
    outcome = audit(out)
    assert sorted(outcome.kinds) == ["dead-anchor", "dead-link", "missing-file", "missing-file"]
    assert all(set(problem["pages"]) == {str(out / name) for name in files} for problem in outcome.problems)
    assert sorted(len(problem["urls"]) for problem in outcome.problems) == [1, 12, 12, 12]
    text, page = (run("audit", out, "--format", style).stdout for style in ("text", "html"))
    for report in (text, page):
        assert report.count("this page and 11 more") == report.count(f"{out}/11/index.html and 8 more") == 4


def test_the_verdict_shows_warnings_and_strict_fails_on_them(site):
    out = site(["/"], {"index.html": html("Home", '<img src="lost.png">', links=["#gone"])})
    result = run("audit", out)
    assert (result.exit_code, result.output.splitlines()[-1].partition(":")[0]) == (0, "Passed with 2 warnings")
    assert "warn  Images, media" in result.output
    assert document_fromstring(run("audit", out, "--format", "html").stdout).findtext(".//h1").endswith("2 warnings")
    assert run("audit", out, "--strict").exit_code == 1


def test_a_server_is_asked_once_for_each_file_and_no_other_host_at_all(audit, server, other_server):
    loaded = ["/a.png?v=1", "/lost.png", "/soft.png", "/away.png", "/shut/a.png", "/cdn-cgi/x.js", other_server.url]
    body = "".join(f'<img src="{url}">' for url in loaded)
    server.publish({"/": html("Home", body, links=["/b/#gone", "/b/?tab=2#other", "/a.zip"]), "/b/": html("B", body)})
    server.routes["/robots.txt"] += "User-agent: *\nDisallow: /shut/\n"
    server.routes |= {"/a.png?v=1": (200, {"Content-Type": "image/png"}, "png"), "/soft.png": html("Sorry")}
    server.routes["/away.png"] = 302, {"Location": f"{other_server.url}/a.png"}, ""
    found = {(kind, url.removeprefix(server.url)) for kind, url in broken(audit(server.url, "--all"))}
    missing = {("missing-file", "/lost.png"), ("missing-file", "/soft.png")}
    assert found == {*missing, ("dead-anchor", "/b/#gone"), ("dead-link", "/a.zip")}
    assert ([server.asked.count(url) for url in loaded], other_server.asked) == ([1, 1, 1, 1, 0, 0, 0], [])


def test_a_server_that_stops_answering_for_files_fails_the_audit(audit, server):
    server.publish({"/": html("Home", '<img src="a.png">')})
    server.routes["/a.png"] = 429, {"Retry-After": "3600"}, ""
    outcome = audit(server.url, "--all")
    assert (outcome.status, outcome.kinds) == (1, ["unchecked"])


def test_a_page_that_is_read_for_a_map_is_not_searched_for_them():
    data = html("A", '<img src="a.png" id="a">', links=["b#c"]).encode()
    plain, full = (read_page(data, f"{BASE}/", "index.html", with_needs=wanted).needs for wanted in (False, True))
    assert (plain.files, plain.anchors, full.files, full.anchors) == ((), "", (f"{BASE}/a.png",), "a")


def test_separate_mistakes_stay_separate_findings(audit, server):
    server.publish({"/": html("Home", links=[*(f"/?p={number}" for number in range(5)), "/app/"]), "/?p=0": html("A")})
    server.routes["/app/"] = 302, {"Location": "app:open?id=1"}, ""
    assert audit(server.url, "--all").kinds == ["dead-link"] * 4


@pytest.mark.parametrize(
    ("markup", "files", "kinds"),
    [
        ('<a href="file:///home/a.pdf">x</a>', {}, ["missing-file"]),
        (r'<a href="C:\Users\a.pdf">x</a>', {}, ["missing-file"]),
        ("<style>p { background: url(gone.png) }</style>", {}, ["missing-file"]),
        ('<a href="/b/">x</a>', {"b.html": html("B", head='<meta name="robots" content="noindex">')}, ["dead-link"]),
        ('<a href="/api/x">x</a><img src="/api/a.png">', {"_redirects": "/api/* /.netlify/functions/:splat 200"}, []),
        ('<a href="/store?id=1">x</a>', {"_redirects": "/store id=:id / 301"}, []),
        ('<p id="now"><a href="/old#was">x</a>', {"_redirects": "/old /#now"}, []),
    ],
)
def test_an_address_is_judged_as_a_visitor_would_find_it(audit, site, markup, files, kinds):
    assert audit(site(["/"], {"index.html": html("Home", markup), **files})).kinds == kinds


def test_a_path_that_forgets_the_sites_folder_is_named(audit, tmp_path):
    home = html("Home", '<img src="/a.png"><a href="/">Host</a><a href="/blog/">Blog</a>')
    folder = HtmlFolder(tmp_path).write({"index.html": home, "a.png": "x"})
    folder.map(base_url=f"{BASE}/docs")
    assert broken(audit(folder.out)) == {("missing-file", "/a.png")}


def test_a_server_audit_counts_what_it_could_not_check(audit, server):
    server.publish({"/": html("Home", '<img src="/a.png">', links=["/find?q=1"])})
    server.routes["/a.png"] = 403, {}, ""
    assert "2 URLs of links and files went unchecked" in " ".join(audit(server.url, "--all").report["notes"])
