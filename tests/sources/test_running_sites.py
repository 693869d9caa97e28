"""`twinmap map URL`: what it asks a server for, what it lists, and what it does when the server misbehaves."""

import base64
import gzip
import signal
import subprocess
import threading
import time
from functools import partial

import pytest
from html_folders import html, urlset
from running_sites import NAMES, NOINDEX, listing, post
from sites import TWINMAP, Built, run, snapshot


def test_each_page_is_asked_for_once_and_the_summary_says_what_to_upload(running):
    built = running.map()
    assert built.listed == set(NAMES)
    assert [running.server.asked.count(path) for path in NAMES] == [1] * len(NAMES)
    assert f"requests  {len(running.server.asked)}" in built.said
    assert "Upload these" in built.said
    assert {name.partition("/")[0].partition("-")[0] for name in running.maps()} == {
        *("map", "robots.txt", "sitemap", "sitemap.xml")
    }


def test_a_second_run_downloads_no_page_again(running):
    running.map()
    before = running.maps()
    running.map()
    assert {status for path, status in running.server.statuses if path in NAMES} == {304}
    assert running.maps() == before


def test_no_request_leaves_the_origin(running, other_server):
    away = other_server.url
    head = f'<link rel="sitemap" href="{away}/a.xml"><link rel="alternate" hreflang="de" href="{away}/de/">'
    running.routes |= {
        "/": html("Home", f'<iframe src="{away}/frame"></iframe>', head, links=[*NAMES, f"{away}/link", "/out"]),
        "/robots.txt": f"Sitemap: {away}/b.xml\nSitemap: {running.server.url}/index.xml",
        "/index.xml": f"<sitemapindex><sitemap><loc>{away}/c.xml</loc></sitemap></sitemapindex>",
        "/sitemap.xml": urlset("/listed", base=away),
        "/out": (302, {"Location": f"{away}/moved"}, ""),
        "/alpha/": html("Alpha", head=f'<meta http-equiv="refresh" content="0; url={away}/refresh">'),
        "/beta/": html("Beta", head=f'<link rel="canonical" href="{away}/beta/">'),
        "/gamma/": html("Gamma", head=f'<base href="{away}/">', links=["below"]),
        "/delta/": html("Delta", links=[away.removeprefix("http:"), f"{running.server.url}@{away[7:]}/"]),
    }
    assert running.map().listed == set(NAMES[2:])
    assert other_server.asked == []


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_site_that_has_moved_to_another_host_is_named_and_not_followed(running, other_server, path):
    running.routes[path] = 301, {"Location": other_server.url + path}, ""
    assert f"redirects to {other_server.url}/" in running.refusal()
    assert other_server.asked == []


def test_a_page_that_fails_keeps_its_record_and_one_that_is_gone_does_not(running):
    running.link("/hub/")
    running.routes |= {"/hub/": html("Hub", links=["/far/"]), "/far/": html("Far")}
    running.map()
    running.routes |= {"/hub/": (503, {}, ""), "/beta/": None, "/gamma/": (404, {}, ""), "/delta/": (410, {}, "")}
    built = running.map()
    assert built.listed == {*NAMES, "/hub/", "/far/"} - {"/gamma/", "/delta/"}
    assert "know of Hub" in built.row("/hub/")
    assert built.said.count("keeps its last record") == 2


@pytest.mark.parametrize(
    "broken",
    [
        {"/": (500, {}, "")},
        {"/robots.txt": (503, {}, "")},
        {"/robots.txt": None},
        {"/robots.txt": (403, {}, "")},
        dict.fromkeys(NAMES[:6], (502, {}, "")),
        dict.fromkeys(NAMES),
        {"/": html("Back soon")},
        {"/": html("Home", head=NOINDEX)},
        {"/": (200, {"Content-Type": "application/json"}, "{}")},
        {"/": (302, {"Location": "/"}, "")},
    ],
)
def test_an_outage_fails_the_run_and_leaves_the_maps(running, broken):
    running.routes["/robots.txt"] = "User-agent: *\nDisallow: /own/"
    running.map()
    running.routes |= broken
    assert ": error: " in running.refusal()


def test_a_server_that_is_not_there_is_an_error(running):
    running.server.shutdown()
    running.server.server_close()
    assert "no answer" in running.refusal()


def test_a_429_is_tried_again_after_the_wait_that_it_asks_for(running):
    times = []

    def busy_once(request):
        times.append(time.monotonic())
        return html("Alpha") if times[1:] else (429, {"Retry-After": "1"}, "")

    running.routes["/alpha/"] = busy_once
    assert running.map().listed == set(NAMES)
    assert times[1] >= times[0] + 1


@pytest.mark.parametrize(("wait", "said"), [("0", "keeps answering 429"), ("3600", "a wait of 3,600 s")])
def test_a_server_that_keeps_refusing_is_left_alone(running, wait, said):
    running.map()
    running.routes["/alpha/"] = 429, {"Retry-After": wait}, ""
    assert said in running.refusal()


def test_a_huge_or_malformed_answer_costs_only_its_page(running):
    bomb = gzip.compress(b"<title>Beta</title>" + b" " * 30_000_000)
    running.routes |= {
        "/alpha/": "<title>Alpha</title>" + "<p>Words." * 1_200_000,
        "/beta/": (200, {"Content-Encoding": "gzip"}, bomb),
        "/gamma/": (200, {"Content-Encoding": "gzip"}, b"\x1f\x8b\x08 not packed"),
        "/delta/": (301, {"Location": "http://["}, ""),
    }
    built = running.map()
    assert built.listed == set(NAMES[4:])
    assert built.said.count(": warning: ") >= 3


def test_robots_txt_is_obeyed_and_kept(running):
    rules = f"User-agent: *\nDisallow: /alpha/\n\nSitemap: {running.server.url}/news.xml\n"
    running.routes["/robots.txt"] = rules
    built = running.map()
    assert "/alpha/" not in running.server.asked
    assert built.text("/robots.txt").startswith(rules)
    assert f"Sitemap: {running.server.url}/sitemap.xml" in built.text("/robots.txt")


def test_a_closed_page_is_never_quoted(running):
    form = '<form><input type="password"></form>'
    running.routes |= {
        "/alpha/": (401, {}, html("Secret")),
        "/beta/": (403, {}, html("Secret")),
        "/gamma/": (302, {"Location": "/login?next=secret"}, ""),
        "/login?next=secret": html("Secret", form),
        "/delta/": html("Protected: Secret", form),
    }
    built = running.map()
    assert built.listed == set(NAMES[4:])
    assert not built.holds("ecret")


@pytest.mark.parametrize("place", ["environment", "netrc"])
def test_a_staging_servers_password_is_used_and_never_stored(running, monkeypatch, place):
    key = f"Basic {base64.b64encode(b'ann:chalkdust').decode()}"
    pages, running.server.routes = running.routes, {}
    running.server.otherwise = lambda request: (
        pages.get(request.path, (404, {}, "")) if request.headers["Authorization"] == key else (401, {}, "")
    )
    assert "TWINMAP_PASSWORD" in running.refusal()
    if place == "netrc":
        (running.root / "netrc").write_text("machine 127.0.0.1 login ann password chalkdust\n")
    else:
        monkeypatch.setenv("TWINMAP_USER", "ann")
        monkeypatch.setenv("TWINMAP_PASSWORD", "chalkdust")
    said = running.map("--base-url", "https://example.org").said
    assert Built(running.out, "https://example.org").listed == set(NAMES)
    stored = said.encode() + b"".join(data for name, data in snapshot(running.root).items() if name != "netrc")
    assert b"chalkdust" not in stored
    assert key[6:].encode() not in stored
    assert not any(running.server.url.encode() in data for data in running.maps().values())


def test_a_password_does_not_open_the_members_pages_of_an_open_site(running, monkeypatch):
    monkeypatch.setenv("TWINMAP_USER", "ann")
    monkeypatch.setenv("TWINMAP_PASSWORD", "chalkdust")
    running.routes["/alpha/"] = lambda request: html("Alpha") if request.headers["Authorization"] else (401, {}, "")
    assert running.map().listed == set(NAMES[1:])


def calendar(head):
    def month(request):
        number = request.path.partition("/events?month=")[2]
        links = [f"/events?month={int(number) + 1}"] if number else []
        return html(f"Events of month {number}", head=head, links=links) if number else (404, {}, "")

    return month


def test_an_endless_calendar_is_named_and_nothing_is_written(running):
    running.link("/events?month=1")
    running.server.otherwise = calendar("")
    assert "/events?month" in running.refusal("--max-pages", 50)
    (running.root / "twinmap.toml").write_text('exclude = ["/events"]')
    assert running.map("--max-pages", 50).listed == set(NAMES)


def test_an_endless_calendar_that_is_marked_noindex_is_given_up(running):
    running.link("/events?month=1")
    running.server.otherwise = calendar(NOINDEX)
    assert running.map().listed == set(NAMES)
    assert len(running.server.asked) < 60


def test_the_tools_that_every_page_has_are_given_up_and_a_page_that_others_link_to_is_not(running):
    paths = [f"/wiki/{first}{second}" for first in "abcdefghij" for second in "abcdefghij"]
    running.link(*paths)
    running.routes |= {path: html(path, links=[path.replace("i/", "i/Talk:")]) for path in paths}
    running.routes |= {"/wiki/Talk:jj": html("Talk"), "/wiki/ji": html("Last", links=["/wiki/Talk:jj"])}
    running.server.otherwise = html("Nothing here", head=NOINDEX)
    assert running.map().listed == {*NAMES, *paths, "/wiki/Talk:jj"}
    assert len(running.server.asked) < 160


def test_posts_stand_under_their_categories_and_archives_only_lead_to_them(running):
    posts = {f"/2024/0{n}/post-{n}/": post(f"Post {n}", ("Physics", "History")[n % 2]) for n in range(1, 7)}
    paths = list(posts)
    posts[paths[0]] += '<a rel="tag" href="/tag/old/">Old</a><a href="/2024/06/">June</a>'
    running.link(paths[0])
    running.routes |= posts | {
        "/tag/old/": listing("Tag: Old", paths[:2], ["/tag/old/page/2/"]),
        "/tag/old/page/2/": listing("Tag: Old – Page 2", paths[2:5]),
        "/2024/06/": listing("June 2024", paths[5:]),
        "/category/physics/": listing("Category: Physics", []),
        "/category/history/": listing("History Archives", []),
    }
    built = running.map()
    assert built.listed == {*NAMES, *posts, "/category/physics/", "/category/history/"}
    assert [built.parent(path) for path in paths] == ["History", "Physics"] * 3
    assert "Category" not in built.html("/map/").text_content()


def test_an_unknown_address_that_gives_the_home_page_is_not_listed(running):
    running.link("/lost/", "?page=2")
    running.server.otherwise = running.routes["/"]
    assert running.map().listed == set(NAMES)
    assert "/lost/?page=2" not in running.server.asked


def test_a_new_header_counts_though_the_page_has_not_changed(running):
    running.routes |= {"/alpha/": html("Alpha", links=["/far/"]), "/far/": html("Far")}
    running.map()
    running.routes["/alpha/"] = 200, {"X-Robots-Tag": "none"}, running.routes["/alpha/"]
    assert running.map().listed == set(NAMES[1:])


def test_a_query_is_part_of_an_address_and_a_wikis_namespaces_nest(running):
    ids = {"physics:start": "Physics", "physics:lenses": "Thin lenses", "physics:a&b": "Both", "news": "News"}
    routes = {f"/doku.php?id={name.replace('&', '%26')}": title for name, title in ids.items()}
    running.link(*routes, "/doku.php?id=start")
    running.routes |= {path: html(title) for path, title in routes.items()}
    running.routes["/doku.php?id=start"] = html("Home", head='<link rel="canonical" href="/">')
    built = running.map()
    assert {entry.findtext("{*}loc") for entry in built.entries.values()} >= {running.server.url + p for p in routes}
    assert built.parent("/doku.php?id=physics:lenses") == "Physics"


@pytest.mark.parametrize(
    "path",
    [
        "/a%2Fb",
        "/a:b",
        "/a;b=c",
        "/caf%C3%A9",
        "/caf%E9",
        "/a//b",
        "/%20/b",
        "/a?b=../c",
        "/a?b=%3C%22%26",
        "/a%3Fb",
        "/a.",
    ],
)
def test_an_odd_address_is_listed_as_the_server_spells_it(running, path):
    running.link(path)
    running.routes[path] = html("Odd")
    built = running.map()
    assert running.server.url + path in {entry.findtext("{*}loc") for entry in built.entries.values()}
    assert built.html("/map/").xpath("//a[.='Odd']/@href") == [path]


def test_our_own_uploaded_maps_are_no_evidence(running):
    running.map()
    running.server.host(running.out)
    running.routes |= {"/": html("Home", links=[*NAMES[1:], "/new/", "/map/"]), "/new/": html("New")}
    built = running.map()
    assert built.listed == {*NAMES[1:], "/new/"}
    assert built.text("/robots.txt").count("Sitemap:") == 1


def test_lastmod_is_the_sitemaps_and_never_the_headers(running):
    running.server.publish({"/": running.routes["/"], **{path: running.routes[path] for path in NAMES}})
    dated = "alpha/</loc><lastmod>2021-03-04</lastmod>"
    running.routes["/sitemap.xml"] = running.routes["/sitemap.xml"].replace("alpha/</loc>", dated)
    running.routes["/beta/"] = 200, {"Last-Modified": "Mon, 01 Feb 2021 10:00:00 GMT"}, html("Beta")
    built = running.map()
    assert (built.lastmod("/alpha/"), built.lastmod("/beta/")) == ("2021-03-04", None)


def test_explain_and_submit_answer_from_the_last_crawl(running):
    (running.root / "twinmap.toml").write_text('[indexnow]\nkey = "12345678"')
    running.routes["/alpha/"] = html("Alpha", head=NOINDEX)
    running.map("--base-url", "https://example.org")
    running.server.asked.clear()
    for url in (f"{running.server.url}/alpha/", "https://example.org/alpha/"):
        assert "marked noindex" in run("explain", url, "--site", running.root).output
    assert "in sitemap   yes" in run("explain", "/beta/", "--site", running.root).output
    assert "https://example.org/beta/" in run("submit", running.root, "--dry-run").output
    assert running.server.asked == []


def test_the_processes_of_a_large_crawl_share_one_count_and_stop_together(running):
    paths = [f"/p{number}" for number in range(300)]
    running.link(*paths)
    running.routes |= {path: html(path) for path in paths}
    command = [*TWINMAP, "map", running.server.url, "-o", running.out, "--site", running.root]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert Built(running.out, running.server.url).listed == {*NAMES, *paths}
    assert f"requests  {len(running.server.asked)}" in said
    assert len(running.server.asked) == len(set(running.server.asked))
    running.routes |= dict.fromkeys(paths[100:], (429, {"Retry-After": "3600"}, ""))
    assert "a wait of 3,600 s" in subprocess.run(command, capture_output=True, text=True).stderr
    assert sum(status == 429 for _, status in running.server.statuses) <= 4


def test_ctrl_c_leaves_the_old_maps_whole(running):
    running.map()
    before, asked, done = running.maps(), threading.Event(), threading.Event()
    running.routes |= {"/alpha/": html("Changed"), "/kappa/": lambda request: asked.set() or (done.wait(60) and None)}
    command = [*TWINMAP, "map", running.server.url, "-o", running.out, "--site", running.root]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as process:
        assert asked.wait(60)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    done.set()
    assert process.returncode
    assert "Traceback" not in said
    assert running.maps() == before
