"""A folder answers as its host would, by _redirects and _headers."""

import pytest
from html_folders import BASE, HtmlFolder, html, linked

from twinmap.sources.fetch.folder import Folder

RULES = """
# /a /c
/a /b 301! # why
/a /second
/blog/* /news/:splat
/blog/exact /too-late
/u/:name/cv /people/:name 302
/wiki/Help:Start /help/
/local /de 302 Country=de
/store id=:id /shop/:id
https://example.org/full /b 308
https://www.example.org/* https://example.org/:splat 301!
http://example.org/* https://example.org/:splat 301!
/kept/* /b
/forced/* /b 302!
/closed/* /404.html 404!
/withdrawn /404.html 410
/manual/* /kept/:splat 200
/app/* /kept/index.html 200
/api/* https://example.com/:splat 200
/app/* /never
/soft/* /404.html 200
"""


@pytest.mark.parametrize(
    ("path", "status", "target"),
    [
        ("/a/", 301, "/b"),
        ("/A", 404, None),
        ("/blog/2020/a%20b%3F/", 301, "/news/2020/a%20b%3F/"),
        ("/blog", 301, "/news/"),
        ("/blog/exact", 301, "/news/exact"),
        ("/u/ann/cv/", 302, "/people/ann"),
        ("/wiki/Help:Start", 301, "/help/"),
        *((path, 404, None) for path in ("/u/ann", "/wiki/Help:Other", "/local", "/other")),
        ("/store", 204, None),
        ("/full", 308, "/b"),
        ("/kept/", 200, None),
        ("/forced/", 302, "/b"),
        ("/closed/", 404, "/404.html"),
        ("/withdrawn", 410, "/404.html"),
        ("/manual/", 200, None),
        ("/manual/lost/", 404, None),
        ("/app/route", 204, None),
        ("/app/lost.png", 404, None),
        ("/api/a.json", 204, None),
        ("/soft/a", 404, None),
    ],
)
def test_the_first_matching_rule_answers(folder, path, status, target):
    files = dict.fromkeys(("kept/index.html", "forced/index.html", "closed/index.html", "404.html"), "<p>")
    with Folder(folder(files | {"_redirects": RULES}), f"{BASE}/").open(BASE + path, 100) as reply:
        assert (reply.status, reply.headers.get("location")) == (status, target)


@pytest.mark.parametrize(
    ("name", "text", "kinds"),
    [
        ("_redirects", "/a/ / 301!", ["redirect"]),
        ("_redirects", "/a/ / 301", []),
        ("_redirects", f"{BASE}/a/* / 301!", ["redirect"]),
        ("_redirects", "/a/* /404.html 404!", ["dead-link", "dead-link", "status"]),
        ("_headers", "/a/*\n  X-Robots-Tag: noindex", ["noindex"]),
        ("_headers", "/:name/\n  X-Robots-Tag: otherbot: noindex", []),
        ("_headers", f"{BASE}/a/*\n  # why\n  X-Robots-Tag: none", ["noindex"]),
        ("_headers", "https://:project.pages.dev/*\n  X-Robots-Tag: noindex", []),
        ("_headers", "/a/*\n  Link: https://example.com/\n  X-Robots-Tag: noindex", ["noindex"]),
        ("_headers", "/a/*\n  X-Robots-Tag: noindex\n/a/\n  ! X-Robots-Tag", []),
    ],
)
def test_the_audit_fails_a_listed_page_exactly_where_map_leaves_it_out(audit, tmp_path, name, text, kinds):
    site = HtmlFolder(tmp_path).write(linked({"a/index.html": html("A")}))
    site.map()
    assert audit(site.write({name: text}).out).kinds == kinds
    assert ("/a/" in site.map().listed) == (not kinds)


def test_an_apps_routes_and_the_hosts_own_addresses_are_no_dead_links(audit, site):
    links = ["/app/a/b#c", "/cdn-cgi/l/email-protection#1a", "/.netlify/functions/x"]
    home = html("Home", '<script src="/_vercel/insights/script.js"></script>', links=links)
    assert audit(site(["/"], {"index.html": home, "_redirects": "/app/* /index.html 200"})).problems == []


@pytest.mark.parametrize("rule", ["/* /404.html", "/b/ /sorry/ 302", "/* /404.html 404", "/* /index.html 200"])
def test_an_address_that_only_leads_to_an_error_page_or_a_catch_all_is_gone(audit, site, rule):
    old = site(["/", "/b/"], {"index.html": html("Home"), "b/index.html": html("B")}, name="old")
    files = {"index.html": html("Home"), "404.html": html("Oops"), "sorry/index.html": html("Page not found")}
    outcome = audit(site(["/"], files | {"_redirects": rule}), "--since", old)
    assert (outcome.kinds, outcome.report["changes"][0]["kind"]) == (["gone"], "removed")


def test_a_servers_redirect_to_its_error_page_is_a_dead_link(audit, server):
    server.publish({"/": html("Home", links=["/a/", "/404.html"])})
    server.routes |= {"/a/": (302, {"Location": "/404.html"}, ""), "/404.html": html("Oops")}
    outcome = audit(server.url, "--all")
    assert (outcome.kinds, "/a/, which redirects to the error page" in outcome.text) == (["dead-link"], True)


def test_map_leaves_out_a_page_in_whose_place_the_host_shows_another(tmp_path):
    files = linked({"a/index.html": html("A")}) | {"_redirects": "/a/* /index.html 200!\n/ /index.html 200!"}
    assert HtmlFolder(tmp_path).write(files).map().entries.keys() == {"/", "/map/"}
