import gzip
import random
import socket
import time
from contextlib import ExitStack
from urllib.parse import quote

import pytest
from sites import page, snapshot

from twinmap import Failure, create_app
from twinmap.commands.server import DOWNLOADS

FILES = {"_index.md": "# Home", "a.md": page("Text.", title="A", aliases="[/old/]"), "b/c.md": "# C"}
LONG_AGO = "Sat, 01 Jan 2000 00:00:00 GMT"
GZIP = {"Accept-Encoding": "gzip"}


@pytest.mark.parametrize("path", ["/a/", "/map/", "/sitemap.xml", "/robots.txt", "/map/twinmap.css"])
def test_either_validator_earns_a_304(client, path):
    web = client(FILES)
    first = web.get(path)
    for ask, given in (("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified")):
        again = web.get(path, headers={ask: first.headers[given]})
        assert (again.status_code, again.data, again.headers["ETag"]) == (304, b"", first.headers["ETag"])
        assert again.headers["Vary"] == "Accept-Encoding"
    other = {"If-None-Match": '"other"', "If-Modified-Since": first.headers["Last-Modified"]}
    assert web.get(path, headers=other).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"If-Match": '"other"'}, 412),
        ({"If-Match": "W/TAG"}, 412),
        ({"If-Match": '"other", TAG'}, 200),
        ({"If-Match": "*"}, 200),
        ({"If-Match": "TAG", "If-None-Match": "W/TAG"}, 304),
        ({"If-Unmodified-Since": LONG_AGO}, 412),
        ({"If-Unmodified-Since": LONG_AGO, "If-None-Match": "TAG"}, 412),
        ({"If-Unmodified-Since": LONG_AGO, "If-Match": "TAG"}, 200),
        ({"If-Unmodified-Since": "Thu, 01 Jan 2099 00:00:00 GMT"}, 200),
        ({"If-Unmodified-Since": "soon"}, 200),
    ],
)
def test_conditions_are_judged_in_the_order_of_the_standard(client, headers, status):
    web = client(FILES)
    tag = web.get("/a/").headers["ETag"]
    assert (
        web.get("/a/", headers={key: text.replace("TAG", tag) for key, text in headers.items()}).status_code == status
    )


@pytest.mark.parametrize("folder", ["", "../static/"])
@pytest.mark.parametrize("ending", ["rss", "atom", "xhtml"])
def test_feeds_and_xhtml_have_their_own_types(client, folder, ending):
    files = {"a.md": f"[x](x.{ending})", f"{folder}x.{ending}": "<x/>", "../static/s.txt": ""}
    reply = client(files, 'static = "static"\nraw_html = "trust"').get(f"/x.{ending}")
    assert reply.content_type == f"application/{ending}+xml"


def test_gzip_and_plain_are_the_same_text_under_different_tags(client):
    web = client(FILES)
    plain, packed = web.get("/sitemap.xml"), web.get("/sitemap.xml", headers=GZIP)
    assert gzip.decompress(packed.data) == plain.data
    assert plain.content_type == packed.content_type == "application/xml"
    assert web.get("/sitemap.xml", headers=GZIP | {"If-None-Match": plain.headers["ETag"]}).status_code == 200


@pytest.mark.parametrize(
    ("accepted", "is_packed"),
    [("gzip;q=0", False), ("*, gzip;q=0", False), ("br", False), ("*", True), ("br, GZIP;q=0.5", True), ("?;;", False)],
)
def test_gzip_is_sent_only_to_those_who_take_it(client, accepted, is_packed):
    assert ("Content-Encoding" in client(FILES).get("/a/", headers={"Accept-Encoding": accepted}).headers) == is_packed


def test_a_large_answer_is_the_same_plain_after_it_was_sent_packed(client):
    web = client({"a.md": "Many words.\n\n" * 30_000})
    packed = web.get("/a/", headers=GZIP).data
    assert web.get("/a/").data == gzip.decompress(packed)


def test_a_gz_sitemap_is_a_gzip_file_and_not_an_encoding(client):
    reply = client(FILES, "[sitemap]\ngzip = true").get("/sitemap-articles.xml.gz", headers=GZIP)
    assert (reply.content_type, reply.content_encoding) == ("application/gzip", None)
    assert gzip.decompress(reply.data).startswith(b"<?xml")


def test_edits_within_one_second_never_earn_a_stale_304(client):
    web, dates = client(FILES), []
    for number in range(6):
        dates.append(web.get("/a/").headers["Last-Modified"])
        web.folder.write({"a.md": f"# Version {number}"})
        web.refresh()
        assert {web.get("/a/", headers={"If-Modified-Since": date}).status_code for date in dates} == {200}
        assert web.get("/a/").last_modified.timestamp() <= time.time()


def test_bytes_that_an_edit_leaves_alone_keep_their_validators(client):
    web = client(FILES)
    before = {path: web.get(path).headers for path in ("/sitemap-sections.xml", "/b/c/")}
    web.folder.write({"a.md": "# Changed"})
    web.refresh()
    for path, headers in before.items():
        assert web.get(path, headers={"If-Modified-Since": headers["Last-Modified"]}).status_code == 304


@pytest.mark.parametrize(
    ("path", "to"),
    [("/a", "/a/"), ("/a?x=1&y=%2F", "/a/?x=1&y=%2F"), ("/a/index.html", "/a/"), ("/old/", "/a/"), ("/old", "/a/")],
)
def test_another_spelling_is_one_301_away(client, path, to):
    reply = client(FILES).get(path)
    assert (reply.status_code, reply.location) == (301, to)


def test_the_map_answers_without_its_slash(client):
    web = client(FILES)
    assert (web.get("/map").status_code, web.get("/map").data) == (200, web.get("/map/").data)


def test_a_wrong_address_is_answered_in_its_language(client):
    web = client(
        FILES | {"a.ru.md": "", "a.de.md": "", "404.md": "# Lost", "404.ru.md": "# Увы"},
        'languages = ["en", "ru", "de"]',
    )
    for path, words in (("/ru/nope/", "Увы"), ("/de/nope", "nicht gefunden"), ("/rust/", "Lost")):
        assert (web.get(path).status_code, words in web.get(path).text) == (404, True), path


def test_a_wrong_address_gets_the_404_page_and_a_wrong_method_405(client):
    web = client(FILES | {"404.md": "# Lost\nTry again."})
    reply = web.get("/nothing", headers={"If-None-Match": "*"})
    assert reply.status_code == 404
    assert "Try again." in reply.text
    assert 'href="/map/"' in reply.text
    assert (web.post("/a/").status_code, web.post("/a/").headers["Allow"]) == (405, "GET, HEAD, OPTIONS")


def test_scripts_are_confined_unless_they_are_the_owners(client):
    files = FILES | {"../static/x.html": "<script></script>", "d.md": "[x](x.txt)", "x.txt": "x"}
    web = client(files, 'static = "static"')
    policy = {path: web.get(path).headers["Content-Security-Policy"] for path in ("/a/", "/x.html", "/x.txt")}
    assert "default-src 'self'" in policy["/a/"]
    assert "unsafe" not in policy["/a/"]
    assert "src" not in policy["/x.html"]
    assert "script-src 'none'" in policy["/x.txt"]
    assert web.get("/a/").headers["X-Content-Type-Options"] == "nosniff"
    assert "src" not in client(files, 'raw_html = "trust"').get("/a/").headers["Content-Security-Policy"]


@pytest.mark.parametrize("size", [5000, 3_000_000])
def test_a_file_can_be_fetched_in_parts(site, serve, size):
    data = random.Random(1).randbytes(size)
    server = serve(site({"a.md": "[film](film.mp4)", "film.mp4": data}))
    whole = server.get("/film.mp4")
    assert (whole.data, whole.headers["Content-Type"], whole.headers["Accept-Ranges"]) == (data, "video/mp4", "bytes")
    part = server.get("/film.mp4", Range="bytes=100-199", If_Range=whole.headers["ETag"])
    assert (part.status, part.data, part.headers["Content-Range"]) == (206, data[100:200], f"bytes 100-199/{size}")
    assert server.get("/film.mp4", Range="bytes=-10").data == data[-10:]
    longer = server.get("/film.mp4", Range=f"bytes=-{size + 1}")
    assert (longer.status, longer.data) == (206, data)
    assert server.get("/film.mp4", Range="bytes=0-9", If_Match='"older"').status == 412
    assert server.get("/film.mp4", Range="bytes=0-9", If_Range='"older"').data == data
    assert server.get("/film.mp4", Range=f"bytes={size}-").status == 416
    assert server.get("/film.mp4", If_None_Match=whole.headers["ETag"]).status == 304
    for path in ("/film.mp4", "/a/"):
        head = server.get(path, "HEAD")
        assert (head.status, head.data, int(head.headers["Content-Length"])) == (200, b"", len(server.get(path).data))


def test_stalled_downloads_do_not_hold_up_pages_and_give_their_places_back(site, serve):
    server, statuses = serve(site({"a.md": "[film](film.mp4)", "film.mp4": bytes(40_000_000)})), []
    with ExitStack() as stack:
        for _ in range(DOWNLOADS + 5):
            viewer = stack.enter_context(socket.socket())
            viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            viewer.settimeout(30)
            viewer.connect(("127.0.0.1", server.port))
            viewer.sendall(b"GET /film.mp4 HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            statuses.append(int(viewer.recv(100).split()[1]))
        assert statuses == [200] * DOWNLOADS + [503] * 5
        assert server.get("/a/").status == 200
    assert server.answers("/film.mp4", 200)
    assert {server.get("/film.mp4", "HEAD").status for _ in range(DOWNLOADS + 5)} == {200}


def test_a_site_in_a_folder_answers_however_the_proxy_passes_the_path(client):
    web = client(FILES | {"learn/a.md": "# Inner"}, base_url="https://example.org/learn")
    outer, inner = web.get("/learn/a/").data, web.get("/learn/learn/a/").data
    assert b"https://example.org/learn/a/" in outer
    assert b"Inner" in inner
    assert web.get("/a/").data == web.get("/a/", base_url="http://localhost/learn").data == outer
    assert web.get("/learn/a/", base_url="http://localhost/learn").data == inner
    assert web.get("/learn/a/", headers={"X-Forwarded-Prefix": "/learn"}).data == inner
    assert [web.get(path).location for path in ("/learn", "/learn/a", "/a")] == ["/learn/", "/learn/a/", "/learn/a/"]
    assert "Sitemap: https://example.org/learn/sitemap.xml" in web.get("/robots.txt").text


def test_the_address_never_comes_from_a_request(client, site):
    assert "other.test" not in client(FILES).get("/sitemap.xml", headers={"Host": "other.test"}).text
    with pytest.raises(Failure, match="base_url is not set"):
        create_app(site(FILES, base_url="").root)


def test_no_spelling_of_a_path_reaches_what_is_not_published(site, serve):
    secret = "SECRET"
    files = {
        "draft.md": page(secret, draft="true"),
        "loose.txt": secret,
        "../outside.txt": secret,
        "../static/s.txt": "s",
    }
    server = serve(site(FILES | files | {"a.md": f"# A\n<!-- {secret} -->"}, f'static = "static" # {secret}'))
    names = ["draft", "draft/", "draft.md", "a.md", "loose.txt", "outside.txt", "twinmap.toml", ".twinmap/dates.json"]
    steps = ["", "/", "../", "./", "%2e%2e/", "%2e%2e%2f", "..%5c", "%252e%252e/", "content/", "map/../", "s.txt/../"]
    steps += ["%00", "%ff", "%0a", "%c0%ae%c0%ae/", "static/../", "%5c", "/example.com/"]
    rng = random.Random(5)
    for _ in range(400):
        path = "/" + "".join(rng.choices(steps, k=rng.randint(0, 3))) + rng.choice(names)
        reply = server.get(path)
        assert (reply.status, secret.encode() in reply.data) == (404, False), path
    assert {server.get(path).status for path in ("//a", "//example.com", "/%2fa", "/%5ca", "/" + "x" * 5000)} == {404}


@pytest.mark.parametrize("swapped", ["content/pics/x.txt", "content/pics", "static/s.txt"])
@pytest.mark.parametrize("target", ["../private", ".private"])
def test_a_file_that_becomes_a_link_to_a_private_place_is_not_served(client, swapped, target):
    web = client({"a.md": "[x](pics/x.txt)", "pics/x.txt": "x", "../static/s.txt": "s"}, 'static = "static"')
    url, root = "/s.txt" if "static" in swapped else "/pics/x.txt", web.folder.root
    assert web.get(url).status_code == 200
    web.folder.write({f"../{target}/x.txt": "SECRET"})
    (root / swapped).rename(root / "moved")
    (root / swapped).symlink_to(root / target / ("x.txt" if swapped.endswith(".txt") else ""))
    assert web.get(url).status_code == 404


@pytest.mark.parametrize("seed", range(8))
def test_served_bytes_equal_built_bytes(client, seed):
    rng, files = random.Random(seed), {"_index.md": "# Home", "../static/extra/index.html": "<p>Mine"}
    for number in range(rng.randint(5, 90)):
        folder = "".join(rng.choices(["a/", "b c/", "ключ/", "d&e/", "5%/"], k=rng.randint(0, 3)))
        name = rng.choice(["_index", f"p{number}", f"é {number}", f"p{number}.ru"])
        header = rng.choice([{}, {}, {"draft": "true"}, {"noindex": "true"}, {"aliases": f"[/was/{number}/]"}])
        files[f"{folder}{name}.md"] = page(f"Text ![x](x{number}.png) ![y](y.svg)", title=f"T <{number}>", **header)
        files |= {f"{folder}x{number}.png": rng.randbytes(50), f"{folder}y.svg": "<svg><script/></svg>"}
    settings = f'static = "static"\nlanguages = ["en", "ru"]\nurl_style = "{rng.choice(["directory", "html"])}"\n'
    settings += f"[map]\nlinks_per_page = 12\n[sitemap]\nurls_per_file = 9\ngzip = {rng.choice(['true', 'false'])}"
    prefix = rng.choice(["", "/sub"])
    web = client(files, settings, base_url=f"https://example.org{prefix}")
    built = {name: data for name, data in snapshot(web.folder.build().out).items() if not name.startswith(".")}
    assert len(built) > 10
    for name, data in built.items():
        reply = web.get(quote(f"{prefix}/{name.removesuffix('index.html')}"))
        if name.startswith(("was/", "ru/was/", "ru/map/")):
            assert f"https://example.org{reply.location}".encode() in data
        else:
            assert (reply.status_code, reply.data) == (200, data), name
