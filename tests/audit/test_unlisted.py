"""`unlisted` is only for what `map` would list, and a site with no sitemap still has its links checked."""

import pytest
from html_folders import BASE, HtmlFolder, html, linked
from sites import page, run


def teasers(title, *links):
    items = "".join(f'<article><h2><a href="{link}">Post at {link}</a></h2></article>' for link in links)
    return f"<!doctype html><title>{title}</title><main><h1>{title}</h1>{items}</main>"


PAGES = {
    "/a/": html("A", '<a rel="tag" href="/tag/x/">x</a><a rel="nofollow" href="/paid/">Paid</a>'),
    "/b/": html("B"),
    "/b": html("B"),
    "/paid/": html("Paid"),
    "/search/": html("Searching the river bed", "<p>" + "More of the story. " * 200),
    "/page/7/": html("Seven swans"),
    "/blog/": teasers("Blog", "/a/", "/b/", "/search/"),
    "/blog/page/2/": teasers("Blog, page 2", "/a/", "/b/", "/search/"),
    "/tag/x/": teasers("Tag: x", "/a/", "/b/", "/search/"),
    "/2020/01/": teasers("January 2020", "/a/", "/b/", "/search/"),
    "/500/": html("500: Internal Server Error"),
    "/login/": html("Log in", '<input type="password">'),
}
HOME = html("Home", links=[path for path in PAGES if path != "/paid/"])


def unlisted(outcome, base):
    rows = (problem for problem in outcome.problems if problem["kind"] == "unlisted")
    return {problem["message"].partition(" ")[0].removeprefix(base) for problem in rows}


@pytest.mark.parametrize("is_served", [False, True])
def test_the_unlisted_pages_are_those_that_map_would_add(audit, server, site, tmp_path, is_served):
    if is_served:
        server.routes |= PAGES | {"/": HOME}
        assert run("map", server.url, "-o", tmp_path / "maps", "--site", tmp_path).exit_code == 0
        sitemaps = "".join(file.read_text() for file in (tmp_path / "maps").glob("sitemap*.xml"))
        by_map = {path for path in PAGES if f"<loc>{server.url}{path}</loc>" in sitemaps}
        server.publish({"/": HOME, "/blog/": PAGES["/blog/"]})
        found = unlisted(audit(server.url, "--all"), server.url)
    else:
        files = {f"{path[1:]}index.html": text for path, text in (PAGES | {"/": HOME}).items() if path[-1] == "/"}
        by_map = HtmlFolder(tmp_path).write(files).map().listed
        found = unlisted(audit(site(["/", "/blog/"], files)), BASE)
    assert found == by_map - {"/blog/"}
    assert {"/search/", "/page/7/"} <= found and not found & {"/paid/", "/blog/page/2/", "/500/", "/login/"}
    assert ("/2020/01/" in found) == ("/tag/x/" in found) == (not is_served)


def test_what_the_owner_told_map_to_leave_out_is_not_unlisted(audit, tmp_path):
    folder = HtmlFolder(tmp_path).write(
        linked({"tags/index.html": html("Tags", links=["/x.html"]), "a.html": html("A")})
    )
    folder.write(
        {
            "x.html": html("X"),
            "../twinmap.toml": 'exclude = ["/tags/"]',
            "index.html": html("Home", links=["tags/", "a.html", "b.html"]),
        }
    )
    (folder.out / "b.html").symlink_to("a.html")
    folder.map()
    assert audit(folder.out, "--site", tmp_path).problems == []
    assert unlisted(audit(folder.out, "--site", folder.out), BASE) == {"/tags/", "/x.html"}


def test_a_page_that_is_on_the_map_alone_is_not_unlisted(audit, folder, tmp_path):
    source = folder({"content/a.md": page("Words.", title="A", sitemap="false"), "content/b.md": "# B"})
    assert run("build", source, "-o", tmp_path / "built", "--base-url", BASE).exit_code == 0
    assert audit(tmp_path / "built").problems == []


@pytest.mark.parametrize(("head", "base"), [("", ""), (f'<link rel="canonical" href="{BASE}/docs/">', f"{BASE}/docs")])
def test_a_folder_with_no_sitemap_gets_that_one_error_and_its_links_are_checked(audit, folder, head, base):
    outcome = audit(folder({"index.html": html("Home", head=head, links=["a.html"]), "a.html": html("A", links=["b"])}))
    assert (outcome.kinds, outcome.problems[1]["urls"]) == (["no-sitemap", "dead-link"], [f"{base}/b"])
    assert outcome.counts["pages_checked"] == 2


def test_a_wiki_with_no_sitemap_is_followed_as_a_crawler_would(audit, server):
    tools = '<a rel="nofollow" href="/wiki?id=a&do=delete">Delete</a>'
    server.routes |= {"/": html("Home", links=["/wiki?id=a"]), "/wiki?id=a": html("A", tools, links=["/wiki?id=b"])}
    assert audit(server.url).kinds == ["no-sitemap"]
    assert audit(server.url, "--all").kinds == ["no-sitemap", "dead-link"]
    assert not any("delete" in path for path in server.asked)


def test_a_link_with_a_query_is_checked_where_listed_pages_have_the_like(audit, server):
    server.publish({"/": html("Home", links=["/?p=1", "/?p=2", "/?p=1&reply=3"]), "/?p=1": html("One")})
    assert (audit(server.url, "--all").kinds, "/?p=1&reply=3" in server.asked) == (["dead-link"], False)


def test_a_list_of_posts_may_have_the_title_of_a_page(audit, site):
    files = {"a.html": html("Optics"), "b.html": html("B"), "list.html": teasers("Optics", "/", "/a.html", "/b.html")}
    assert audit(site(["/", *(f"/{name}" for name in files)], linked(files))).problems == []


def test_a_site_that_answers_every_address_with_a_page_has_no_sitemap(audit, server):
    server.routes["/robots.txt"], server.otherwise = "", html("Home")
    assert audit(server.url).kinds == ["no-sitemap"]


def test_a_page_that_was_added_after_the_map_is_unlisted_and_faulty_settings_cost_only_a_note(audit, tmp_path):
    folder = HtmlFolder(tmp_path).write(linked({"a.html": html("A")}))
    folder.map()
    folder.write(linked({"a.html": html("A"), "b.html": html("B")}))
    assert unlisted(audit(folder.out, "--site", tmp_path), BASE) == {"/b.html"}
    outcome = audit(folder.write({"../twinmap.toml": "exclude = ["}).out, "--site", tmp_path)
    assert (outcome.kinds, "twinmap.toml" in str(outcome.report["notes"])) == (["unlisted"], True)
