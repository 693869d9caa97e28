"""What the audit finds on a served site, and how it treats the server."""

import gzip
import threading

import pytest

from twinmap.sources.fetch import deadlines
from twinmap.sources.fetch import server as client

PAGE = "<!doctype html><title>A page</title>"


def test_a_sound_site_passes_every_check(audit, server, xml):
    server.publish({"/": PAGE + '<link rel="canonical" href="/">', "/%D0%B0/": PAGE})
    server.routes["/pages.xml.gz"] = gzip.compress(server.routes["/sitemap.xml"].encode())
    server.routes["/sitemap.xml"] = xml.index(f"{server.url}/pages.xml.gz")
    outcome = audit(server.url)
    assert (outcome.status, outcome.problems, set(outcome.checks.values())) == (0, [], {"pass"})
    assert outcome.counts == {"sitemaps": 2, "urls": 2, "pages_checked": 2, "errors": 0, "warnings": 0}


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ((404, {}, ""), "status"),
        ((500, {}, ""), "status"),
        (lambda request: None, "status"),
        ((301, {"Location": "/"}, ""), "redirect"),
        (PAGE + '<meta http-equiv="Refresh" content="0; URL=\'/\'">', "redirect"),
        (PAGE + '<META NAME="Robots" CONTENT="nofollow, NOINDEX">', "noindex"),
        (PAGE + "<meta name=googlebot content=none>", "noindex"),
        ((200, {"X-Robots-Tag": "googlebot: noindex"}, PAGE), "noindex"),
        (PAGE + '<link rel="canonical" href="../">', "canonical"),
        ((200, {"Link": '</other/>; rel="canonical"'}, PAGE), "canonical"),
    ],
)
def test_a_faulty_page_is_reported_at_its_line_in_the_sitemap(audit, server, answer, kind):
    server.publish({"/": PAGE, "/a/": answer})
    outcome = audit(server.url)
    assert (outcome.status, outcome.found) == (1, [(kind, 4)])
    assert outcome.problems[0]["file"] == f"{server.url}/sitemap.xml"


@pytest.mark.parametrize(
    "answer",
    [
        PAGE + '<meta name="robots" content="max-image-preview: none"><p>noindex</p>',
        PAGE + '<!-- <meta name="robots" content="noindex"> --><meta http-equiv="refresh" content="300">',
        (200, {"X-Robots-Tag": "otherbot: nofollow, noindex"}, PAGE),
        (200, {"Content-Type": "application/pdf"}, '<meta name="robots" content="noindex">'),
    ],
)
def test_what_only_looks_like_a_fault_passes(audit, server, answer):
    server.publish({"/": answer})
    assert audit(server.url).problems == []


def test_a_page_closed_by_robots_is_reported_and_not_fetched(audit, server):
    server.publish({"/a/open/": PAGE, "/a/shut/": PAGE})
    server.routes["/robots.txt"] += "User-agent: *\nDisallow: /a/\nAllow: /a/open/\n"
    assert audit(server.url).found == [("blocked", 4)]
    assert "/a/shut/" not in server.asked


@pytest.mark.parametrize(
    ("robots", "status", "words"),
    [
        ((404, {}, ""), 1, "no Sitemap: line"),
        ((500, {}, ""), 1, "closes the whole site"),
        (PAGE, 1, "is an HTML page"),
        ("Sitemap: /sitemap.xml", 1, "not an absolute URL"),
        ("\ufeff{line}", 1, "byte order mark"),
        pytest.param("{line}" + "#" * 512_000, 1, "over 500 KiB", id="too big"),
        ("{line}User-agent: *\nDisallow: /*.xml", 1, "closes this sitemap"),
        ("{line}Host: example.org", 0, "retired"),
        ("{line}User-agent: *\nDisallow: /x\nUser-agent: Yandex\nClean-param: a", 0, "lifts every rule"),
        ("{line}User-agent: *\nCrawl-delay: 9\n\nUser-agent: GPTBot\nDisallow: /", 1, "takes those of the next group"),
        ("{line}User-agent: YandexBot\nDisallow: /", 1, "to YandexBot"),
        ("{line}User-agent: Yandex\nDisallow: /", 1, "to YandexBot"),
        ("{line}User-agent: Googlebot/2.1\nDisallow: /", 1, "to Googlebot"),
        ("{line}User-agent: *\nDisallow: /\nUser-agent: Googlebot\nAllow: /", 0, "all crawlers but Googlebot"),
    ],
)
def test_faults_in_robots_txt_are_found(audit, server, robots, status, words):
    server.publish({"/": PAGE})
    line = server.routes["/robots.txt"]
    server.routes["/robots.txt"] = robots.format(line=line) if isinstance(robots, str) else robots
    outcome = audit(server.url)
    assert (outcome.status, outcome.counts["urls"]) == (status, 1)
    assert words in outcome.text


def test_a_group_that_runs_on_into_the_next_lifts_no_rule(audit, server):
    server.publish({"/": PAGE})
    rules = "User-agent: *\nDisallow: /x\n\nUser-agent: Bingbot\nCrawl-delay: 9\n\nUser-agent: Other\nDisallow: /x"
    server.routes["/robots.txt"] += rules
    assert audit(server.url).problems == []


def test_a_site_without_a_sitemap_fails(audit, server):
    assert audit(server.url).kinds == ["no-sitemap"]


def test_an_index_may_not_list_a_missing_sitemap_an_index_or_itself(audit, server, xml):
    server.publish({})
    server.routes["/sitemap.xml"] = xml.index(*(f"{server.url}/{name}.xml" for name in ("gone", "inner", "sitemap")))
    server.routes["/inner.xml"] = xml.index(f"{server.url}/inner-inner.xml")
    assert audit(server.url).found == [("unreachable", 3), ("nested-index", 4), ("nested-index", 5)]


def test_a_sitemap_in_a_folder_cannot_list_pages_above_it(audit, server, xml):
    server.publish({"/": PAGE})
    server.routes["/maps/pages.xml"] = server.routes["/sitemap.xml"]
    server.routes["/sitemap.xml"] = xml.index(f"{server.url}/maps/pages.xml")
    assert audit(server.url).kinds == ["out-of-scope"]


@pytest.mark.parametrize("address", ["/learn", "/learn/"])
def test_a_site_in_a_sub_folder_passes_with_or_without_the_hosts_robots_txt(audit, server, xml, address):
    server.routes |= {"/learn/": PAGE, "/learn/sitemap.xml": xml.urlset(f"{server.url}/learn/")}
    outcome = audit(server.url + address)
    assert (outcome.status, outcome.kinds, outcome.counts["pages_checked"]) == (0, ["sitemap-line"], 1)
    server.routes["/robots.txt"] = f"Sitemap: {server.url}/shop/sitemap.xml\nSitemap: {server.url}/learn/sitemap.xml"
    assert audit(server.url + address).problems == []


def test_a_sitemaps_url_has_its_pages_fetched_only_with_all(audit, server):
    server.publish({"/a/": (404, {}, "")})
    assert audit(f"{server.url}/sitemap.xml").problems == []
    assert audit(f"{server.url}/sitemap.xml", "--all").kinds == ["status"]


def test_another_host_is_reported_and_never_asked(audit, server, other_server, xml):
    away = other_server.url
    server.publish({"/": (302, {"Location": away}, "")})
    server.routes |= {
        "/robots.txt": f"Sitemap: {away}/sitemap.xml\nSitemap: {server.url}/index.xml",
        "/index.xml": xml.index(f"{away}/a.xml", f"{server.url}/moved.xml", f"{server.url}/sitemap.xml"),
        "/moved.xml": (301, {"Location": f"{away}/b.xml"}, ""),
        "/sitemap.xml": xml.urlset(f"{server.url}/", f"{away}/page/"),
    }
    assert audit(server.url).kinds == ["other-host", "unreachable", "not-fetched", "redirect", "other-host"]
    assert other_server.asked == []


def test_a_staging_copy_is_checked_in_place_of_the_site_that_base_url_names(audit, server, other_server, xml):
    public = other_server.url
    server.routes |= {
        "/robots.txt": f"Sitemap: {public}/sitemap.xml",
        "/sitemap.xml": xml.urlset(f"{public}/", f"{public}/a/"),
        "/": PAGE + f'<link rel="canonical" href="{public}/">',
        "/a/": PAGE,
    }
    assert audit(server.url).kinds == ["not-fetched", "other-host"]
    outcome = audit(server.url, "--base-url", public)
    assert (outcome.problems, outcome.counts["pages_checked"], other_server.asked) == ([], 2, [])


def test_a_site_that_has_moved_is_one_problem_naming_its_new_address(audit, server, other_server):
    server.publish({"/": PAGE})
    server.routes["/robots.txt"] = (301, {"Location": f"{other_server.url}/robots.txt"}, "")
    outcome = audit(server.url)
    assert (outcome.status, outcome.kinds, outcome.checks["open"]) == (0, ["not-fetched"], "skipped")
    server.routes["/"] = (301, {"Location": other_server.url}, "")
    outcome = audit(server.url)
    assert (outcome.status, outcome.kinds, other_server.asked) == (1, ["unreachable"], [])
    assert other_server.url in outcome.text


def test_a_redirect_loop_ends(audit, server):
    server.publish({})
    server.routes["/sitemap.xml"] = (302, {"Location": "/sitemap.xml"}, "")
    assert "redirects more than 5 times" in audit(server.url).text


def test_a_stated_sample_is_fetched_unless_all_is_given(audit, server):
    server.publish({f"/{number}/": PAGE for number in range(130)})
    outcome = audit(server.url)
    assert outcome.counts["pages_checked"] == sum(path.endswith("/") for path in server.asked) == 100
    assert "100 of 130" in outcome.report["notes"][0]
    assert audit(server.url, "--all").counts["pages_checked"] == 130


def test_no_more_than_four_pages_are_asked_for_at_once(audit, server):
    together, slots = threading.Barrier(4, timeout=10), threading.Semaphore(4)

    def page(request):
        if not slots.acquire(blocking=False):
            return 500, {}, ""
        together.wait()
        slots.release()
        return PAGE

    server.publish({f"/{number}/": page for number in range(12)})
    assert audit(server.url).problems == []


def test_a_busy_server_is_asked_again_after_retry_after(audit, server):
    answers = iter([(429, {"Retry-After": "0"}, ""), (503, {"Retry-After": "0"}, ""), PAGE])
    server.publish({"/": lambda request: next(answers)})
    assert audit(server.url).problems == []


def test_a_long_retry_after_ends_the_requests(audit, server):
    server.publish({f"/{number}/": (429, {"Retry-After": "3600"}, "") for number in range(30)})
    outcome = audit(server.url)
    assert (outcome.kinds, outcome.counts["pages_checked"]) == (["unchecked"], 0)
    assert sum(path.endswith("/") for path in server.asked) <= 4


def test_a_silent_server_times_out(audit, server, monkeypatch):
    monkeypatch.setattr(client, "SILENCE_SECONDS", 0.1)
    over = threading.Event()
    server.routes["/robots.txt"] = lambda request: over.wait(10) and None
    outcome = audit(server.url)
    over.set()
    assert (outcome.status, outcome.kinds) == (1, ["unreachable"])
    assert "timed out" in outcome.text


@pytest.mark.parametrize(
    ("start", "limit"),
    [(b"X: ", "HEADER_SECONDS"), (b"Transfer-Encoding: chunked\r\n\r\n1;", "BODY_SECONDS")],
    ids=["headers", "size of a chunk"],
)
def test_a_server_that_trickles_is_given_up(audit, server, monkeypatch, start, limit):
    monkeypatch.setattr(deadlines, limit, 0.1)
    over = threading.Event()

    def trickle(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\n" + start)
        for _ in range(500):
            if not over.wait(0.01):
                request.wfile.write(b"a")

    server.routes["/robots.txt"] = trickle
    outcome = audit(server.url)
    over.set()
    assert (outcome.kinds, "still arriving" in outcome.text) == (["unreachable"], True)


def test_a_download_that_is_cut_short_fails(audit, server):
    server.publish({"/": PAGE})

    def cut(request):
        request.close_connection = True
        return 200, {"Content-Length": "9999"}, f"{server.url}/\n"

    server.routes["/sitemap.xml"] = cut
    assert audit(server.url).kinds == ["unreachable"]


@pytest.mark.parametrize(
    ("headers", "words"),
    [
        ({"Content-Type": "text/html"}, "send application/xml"),
        ({"ETag": None, "Last-Modified": "Thu, 02 Jan 2020 03:04:05 GMT"}, "If-Modified-Since is ignored"),
        ({"Content-Encoding": "gzip"}, "Vary: Accept-Encoding"),
        ({"Content-Encoding": "gzip", "Vary": "Accept-Encoding", "ETag": '"1"'}, "share one strong ETag"),
    ],
)
def test_poor_headers_on_a_sitemap_are_warnings(audit, server, headers, words):
    server.publish({"/": PAGE})
    body = server.routes["/sitemap.xml"].encode()

    def sitemap(request):
        if "Content-Encoding" in headers and request.headers["Accept-Encoding"] == "gzip":
            return 200, headers, gzip.compress(body)
        return 200, {**headers, "Content-Encoding": None}, body

    server.routes["/sitemap.xml"] = sitemap
    outcome = audit(server.url)
    assert (outcome.status, outcome.kinds) == (0, ["http"])
    assert words in outcome.text


def test_a_sitemap_with_no_validator_gets_only_a_note(audit, server):
    server.publish({"/": PAGE})
    server.routes["/sitemap.xml"] = 200, {"ETag": None}, server.routes["/sitemap.xml"]
    outcome = audit(server.url)
    assert (outcome.problems, "no ETag or Last-Modified" in outcome.report["notes"][0]) == ([], True)
