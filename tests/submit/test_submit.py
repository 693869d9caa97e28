"""`twinmap submit` sends each change once. Every test's endpoint is a mock on loopback."""

import json
import re
import shutil
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from sites import TWINMAP, page, run

from twinmap.submit import indexnow

KEY = "0123456789abcdef"
FILES = {"_index.md": "# Home", "s/a.md": "# A\n\nOne.", "s/я.md": "# Ya", "secret.md": page(draft="true")}
EVERYTHING = {"/", "/map/", "/s/", "/s/a/", "/s/%D1%8F/"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        assert self.headers["Content-Type"] == "application/json; charset=utf-8"
        self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        status, headers = self.server.answers.pop(0) if self.server.answers else (200, {})
        if status:  # else the connection is dropped
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.answers = [], []
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def make(site, mock):
    def with_endpoint(files=FILES, key=KEY, **options):
        return site(files, f'[indexnow]\nkey = "{key}"\nendpoint = "http://127.0.0.1:{mock.server_port}/"', **options)

    return with_endpoint


@pytest.fixture
def sent(mock):
    """Runs the command, and gives the paths that it posted."""

    def submit(folder, *options, status=0):
        mock.posts.clear()
        result = run("submit", folder.root, *options)
        assert result.exit_code == status, result.output
        mock.said = result.output
        return {url.removeprefix(folder.base_url) for post in mock.posts for url in post["urlList"]}

    return submit


def test_the_first_run_sends_the_sitemaps_urls_and_the_second_nothing(make, mock, sent):
    folder = make()
    assert sent(folder) == EVERYTHING
    assert mock.posts[0] | {"urlList": []} == {"host": "example.org", "key": KEY, "urlList": []}
    built = folder.build()
    assert {entry.findtext("{*}loc") for entry in built.entries.values()} == set(mock.posts[0]["urlList"])
    assert built.text(f"/{KEY}.txt") == KEY
    sent(folder.write(FILES))
    assert mock.posts == []


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        ("# A\n\nEdited.", {"/s/a/"}),
        ("# Retitled", {"/s/a/", "/s/"}),
        (page("# A", slug="new"), {"/s/a/", "/s/new/", "/s/"}),
        (page(draft="true"), {"/s/a/", "/s/"}),
        (page(noindex="true"), {"/s/a/", "/s/"}),
        (None, {"/s/a/", "/s/"}),
    ],
)
def test_a_change_is_sent_once_with_the_listing_that_it_alters(make, sent, text, urls):
    folder = make()
    sent(folder)
    folder.write({"s/a.md": text}) if text else (folder.root / "content/s/a.md").unlink()
    assert sent(folder) == urls
    assert sent(folder) == set()


def test_25000_urls_go_in_batches_and_only_those_not_accepted_go_again(make, mock, sent):
    folder = make({f"p{number}.md": "" for number in range(24_999)})
    mock.answers = [(200, {}), (500, {})]
    sent(folder, "--maps-only", status=1)
    accepted = mock.posts[0]["urlList"]
    sent(folder, "--maps-only")
    batches = [accepted, *(post["urlList"] for post in mock.posts)]
    assert [len(batch) for batch in batches] == [10_000, 10_000, 5_000]
    assert len({url for batch in batches for url in batch}) == 25_000


def test_what_got_a_202_is_sent_again_until_it_gets_a_200(make, mock, sent):
    folder, mock.answers = make(), [(202, {}), (202, {})]
    assert sent(folder) == EVERYTHING
    (folder.root / "content/s/a.md").unlink()  # the engine may have taken it, so it must hear of the removal
    assert [sent(folder) for _ in range(3)] == [EVERYTHING, EVERYTHING, set()]


def test_a_change_that_got_a_202_is_still_called_a_change(make, mock, sent):
    folder = make()
    sent(folder)
    (folder.root / "content/s/a.md").write_text((folder.root / "content/s/a.md").read_text() + "\n\nMore.")
    mock.answers = [(202, {})]
    sent(folder)
    assert run("submit", folder.root, "--dry-run").output.endswith(": 1 changed.\n")


def test_the_proxy_variables_are_honoured(site, mock, sent, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        folder = site(FILES, f'[indexnow]\nkey = "{KEY}"\nendpoint = "http://127.0.0.1:{closed.getsockname()[1]}/"')
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{mock.server_port}")
        assert sent(folder, status=1) == set()  # as no_proxy says
        monkeypatch.setenv("no_proxy", "")
        assert sent(folder) == EVERYTHING


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_an_untrusted_certificate_names_the_variable_that_trusts_it(site, mock, sent, monkeypatch, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=mock -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    mock.get_request = lambda: (context.wrap_socket(mock.socket.accept()[0], server_side=True), ("127.0.0.1", 0))
    folder = site(FILES, f'[indexnow]\nkey = "{KEY}"\nendpoint = "https://127.0.0.1:{mock.server_port}/"')
    assert (sent(folder, status=1), "SSL_CERT_FILE" in mock.said) == (set(), True)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert sent(folder) == EVERYTHING


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((400, {}), "refused (400)"),
        ((403, {"Retry-After": "0"}), f"https://example.org/{KEY}.txt"),
        ((422, {}), "base_url"),
        ((429, {}), "again later"),
        ((429, {"Retry-After": "soon"}), "again later"),
        ((429, {"Retry-After": "3600"}), "wait 3,600 s"),
        ((307, {"Location": "/elsewhere"}), "not followed"),
        ((0, {}), "no answer"),
    ],
)
def test_a_failed_batch_stops_the_run_and_is_sent_next_time(make, mock, sent, answer, said):
    mock.answers = [answer]
    sent(make(), status=1)
    assert len(mock.posts) == 1
    assert said in mock.said
    assert sent(make()) == EVERYTHING


@pytest.mark.parametrize(("refusals", "status"), [(2, 0), (3, 1)])
def test_retry_after_is_obeyed_twice(make, mock, sent, monkeypatch, refusals, status):
    waits = []
    monkeypatch.setattr(indexnow.time, "sleep", waits.append)
    mock.answers = [(429, {"Retry-After": "7"})] * refusals
    sent(make(), status=status)
    assert (waits, len(mock.posts)) == ([7, 7], 3)


def test_a_dry_run_lists_the_urls_and_neither_sends_nor_remembers(make, mock, sent):
    assert sent(make(), "--dry-run") == set()
    assert "added   https://example.org/s/a/\n" in mock.said
    assert sent(make()) == EVERYTHING


def test_each_base_url_has_its_own_record_and_a_sub_folder_gives_the_keys_location(make, mock, sent):
    sent(make())
    assert sent(make(), "--base-url", "https://example.org/learn") == {f"/learn{url}" for url in EVERYTHING}
    assert mock.posts[0]["keyLocation"] == f"https://example.org/learn/{KEY}.txt"
    assert sent(make()) == set()


def test_listings_that_another_tool_may_not_build_are_not_sent(make, sent):
    assert sent(make(), "--maps-only") == EVERYTHING - {"/s/"}


@pytest.mark.parametrize("files", [{"s/a.md": "---\nopen"}, {"s/a.md": "![](x.svg)", "s/x.svg": "<svg"}])
def test_a_site_with_errors_sends_nothing(make, sent, files):
    assert sent(make(FILES | files), status=1) == set()


def test_without_a_key_a_fresh_one_is_suggested(make, mock, sent):
    keys = set()
    for _ in range(2):
        assert sent(make(key=""), status=1) == set()
        keys.add(re.search(r'key = "(\w{32})"', mock.said)[1])
    assert len(keys) == 2
    assert sent(make(key=keys.pop())) == EVERYTHING


def test_without_a_base_url_nothing_is_sent(make, mock, sent):
    assert sent(make(base_url=""), status=1) == set()
    assert "base_url is not set" in mock.said


@pytest.mark.parametrize("text", ['{"format": 1, "si', '{"format": 1, "sites": []}', '{"format": 2}'])
def test_a_damaged_or_newer_record_stops_the_run_and_is_left_alone(make, sent, text):
    folder = make(FILES | {"../.twinmap/submitted.json": text})
    assert sent(folder, status=1) == set()
    assert (folder.root / ".twinmap/submitted.json").read_text() == text


def test_a_site_that_cannot_keep_the_record_is_sent_with_a_warning(make, mock, sent):
    assert sent(make(FILES | {"../.twinmap": "a file in the folder's place"})) == EVERYTHING
    assert "will send these URLs again" in mock.said


def test_runs_at_the_same_time_send_each_url_once(make, mock):
    command = [*TWINMAP, "submit", make().root]
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert len(mock.posts) == 1
