"""What the audit finds by following a site's links."""

import pytest
from html_folders import BASE, html, urlset
from sites import page, run

from twinmap.audit import links


def refresh(target):
    return f'<meta http-equiv="refresh" content="0; url={target}">'


def named(outcome):
    return [(problem["kind"], problem["file"].partition("/out/")[2]) for problem in outcome.problems]


def depths(outcome):
    return {row["clicks"]: row["pages"] for row in outcome.report["click_depth"]}


def test_an_orphan_an_unlisted_page_and_a_dead_link_are_warnings(audit, site):
    files = {
        "index.html": html("Home", links=["kept.html", "/unlisted.html", "gone.html"]),
        "kept.html": html("Kept", links=[f"{BASE}/gone.html#top"]),
        "unlisted.html": html("Unlisted"),
        "orphan.html": html("Orphan", links=["orphan.html"]),
    }
    out = site(["/", "/kept.html", "/orphan.html"], files)
    outcome = audit(out)
    assert named(outcome) == [("dead-link", "index.html"), ("orphan", "orphan.html"), ("unlisted", "unlisted.html")]
    assert f"this page and 1 more link to {BASE}/gone.html" in outcome.text
    assert f"no page links to {BASE}/orphan.html" in outcome.text
    assert (outcome.status, depths(outcome)) == (0, {0: 1, 1: 1, None: 1})
    strict = audit(out, "--strict", "--ignore", "orphan,unlisted")
    assert (strict.status, strict.kinds, strict.checks["links"]) == (1, ["dead-link"], "fail")


def test_ignore_never_drops_an_error_and_refuses_an_unknown_kind(audit, site):
    out = site(["/", "/gone/"], {"index.html": html("Home")})
    assert audit(out, "--ignore", "status").kinds == ["status"]
    result = run("audit", out, "--ignore", "orphans")
    assert (result.exit_code, "did you mean orphan?" in result.output) == (2, True)


def test_a_map_gives_clicks_but_saves_no_page_from_being_an_orphan(audit, site):
    files = {
        "index.html": html("Home", links=["sitemap.html"]),
        "sitemap.html": html("Site map", links=["a.html"]),
        "a.html": html("A", links=["b.html"]),
        "b.html": html("B"),
    }
    outcome = audit(site(["/", "/a.html", "/b.html"], files))
    assert named(outcome) == [("orphan", "a.html"), ("orphan", "b.html")]
    assert f"only a site map links to {BASE}/a.html" in outcome.text
    assert "cut off from the home page" in outcome.text
    assert depths(outcome) == {0: 1, 1: 0, 2: 1, 3: 1}


def test_a_page_that_only_twinmaps_map_links_to_is_an_orphan(audit, folder, tmp_path):
    files = {"index.html": html("Home", links=["/map/"]), "a.html": html("A"), "sitemap.xml": urlset("/", "/a.html")}
    out = folder(files)
    assert run("map", out, "--site", tmp_path, "--force", "--base-url", BASE).exit_code == 0
    assert named(audit(out)) == [("orphan", "a.html")]


def test_a_long_section_whose_list_runs_on_into_the_map_has_no_orphans(audit, folder, tmp_path):
    pages = {f"content/notes/{number}.md": page("Words.", title=f"Note {number}") for number in range(250)}
    assert run("build", folder(pages), "-o", tmp_path / "built", "--base-url", BASE).exit_code == 0
    assert "/map/notes/" in (tmp_path / "built/notes/index.html").read_text("utf-8")
    assert audit(tmp_path / "built", "--ignore", "same-lastmod").problems == []


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="a%20б/index.html#top">',
        '<a href="/a б">',
        '<a href="./a б/?utm_source=x">',
        '<a href="http://EXAMPLE.org/a%20%d0%b1/">',
        '<a href="old/">',
        '<a href="copy.html">',
        '<base href="/a б/c/"><a href="..">',
        '<iframe src="a б/"></iframe>',
        '<map><area href="a б/"></map>',
    ],
)
def test_every_way_to_link_to_a_page_counts_as_one_click(audit, site, markup):
    files = {
        "index.html": html("Home", markup),
        "a б/index.html": html("A"),
        "old/index.html": refresh("../a б/"),
        "copy.html": html("A", head='<link rel="canonical" href="/a б/">'),
    }
    outcome = audit(site(["/", "/a%20%D0%B1/"], files))
    assert (outcome.problems, depths(outcome)) == ([], {0: 1, 1: 1})


def test_what_no_sitemap_needs_is_not_called_unlisted_or_dead(audit, site):
    base = f"{BASE}/learn"
    files = {
        "hidden.html": html("Hidden", head='<meta name="robots" content="noindex">'),
        "paper.pdf": "%PDF",
        "search.html": html("Search", "<input type=search>"),
        "page/2/index.html": html("Home"),
        "404.html": html("Not found"),
    }
    home = html("Home", links=[*files, "/shop/", "https://example.com/", "mailto:a@example.org", "#top", "?sort=1"])
    assert audit(site(["/"], files | {"index.html": home}, base)).problems == []


def test_chains_and_loops_of_redirects_are_found(audit, site):
    files = {
        "index.html": html("Home", links=["first/", "second", "loop/", "lost/"]),
        "first/index.html": refresh("/second/"),
        "second/index.html": refresh("/"),
        "loop/index.html": refresh("/back/"),
        "_redirects": "/back/ /loop/ 301\n/lost/ /nowhere/",
    }
    outcome = audit(site(["/"], files))
    assert outcome.kinds == ["redirect-chain", "dead-link", "dead-link"]
    assert all(words in outcome.text for words in ("/first/, which redirects 2 times", "in a loop", "/nowhere/"))


def test_a_repeated_title_is_one_warning_and_a_translation_is_none(audit, site):
    files = {"a.html": html("Same"), "b.html": html("Same"), "c.html": html("Same"), "d.html": html("Same", lang="de")}
    outcome = audit(site(["/", *(f"/{name}" for name in files)], files | {"index.html": html("Home", links=files)}))
    assert named(outcome) == [("duplicate-title", "a.html")]
    assert f"{BASE}/b.html and 1 more" in outcome.text


def test_links_far_down_a_long_page_are_followed(audit, site):
    files = {"index.html": html("Home", "word " * 300_000, links=["a.html"]), "a.html": html("A")}
    assert depths(audit(site(["/", "/a.html"], files))) == {0: 1, 1: 1}


def test_a_noscript_refresh_is_a_redirect_only_where_a_script_agrees(audit, site):
    fallback = f"<noscript>{refresh('/plain/')}</noscript>"
    assert audit(site(["/"], {"index.html": html("Home", head=fallback)})).problems == []
    moved = html("Home", head=fallback + "<script>location.replace('/plain/')</script>")
    assert audit(site(["/"], {"index.html": moved})).kinds == ["redirect"]


def test_a_servers_links_are_followed_only_with_all_and_only_where_allowed(audit, server, other_server):
    targets = ["/item?id=1", "/unlisted/", "/gone/", "/shut/", "/edit?delete=1", "/members/", other_server.url]
    server.publish({"/": html("Home", links=targets), "/item?id=1": html("One"), "/item?id=2": html("Two")})
    server.routes |= {"/unlisted/": html("Unlisted"), "/members/": (403, {}, "")}
    server.routes["/robots.txt"] += "User-agent: *\nDisallow: /shut/\n"
    assert (audit(server.url).problems, "/gone/" in server.asked) == ([], False)
    assert audit(server.url, "--all").kinds == ["dead-link", "orphan", "unlisted"]
    assert ([path for path in server.asked if path.startswith(("/shut", "/edit"))], other_server.asked) == ([], [])


def test_a_server_that_makes_up_pages_is_not_followed_for_ever(audit, server, monkeypatch):
    monkeypatch.setattr(links, "FEWEST_UNLISTED_REQUESTS", 5)
    server.publish({"/": html("Home", links=["/0/"]), "/far/": html("Far")})
    server.routes |= {f"/{day}/": html(f"Day {day}", links=[f"/{day + 1}/"]) for day in range(50)}
    outcome = audit(server.url, "--all")
    assert (set(outcome.kinds), "/4/" in server.asked, "/5/" in server.asked) == ({"unlisted"}, True, False)
    assert "orphans and clicks were not counted" in outcome.report["notes"][-1]
