"""A renamed page is found, and the lines that the audit prints mend it."""

import shutil
import tomllib
from urllib.parse import quote

import pytest
from html_folders import BASE, HtmlFolder, html, urlset
from sites import run


def mapped(root, file, *, is_linked=True, base_url=BASE):
    folder = HtmlFolder(root).write({"index.html": html("Home", links=[quote(file)] * is_linked), file: html("Lenses")})
    folder.map(base_url=base_url)
    return folder


@pytest.mark.parametrize("base_url", [BASE, f"{BASE}/docs"])
@pytest.mark.parametrize("is_linked", [True, False])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("lenses/index.html", "optics/index.html"),
        ("a/b.html", "c.html"),
        ("a.html", "a/index.html"),
        ("линзы и призмы/index.html", "оптика.html"),
        ('100% "true".html', "c#/why?.html"),
        ("c#/index.html", "50%25.html"),
        ("docs/a.html", "docs/b.html"),
    ],
)
def test_the_printed_lines_mend_a_rename(audit, tmp_path, old, new, is_linked, base_url):
    before = mapped(tmp_path / "before", old, base_url=base_url).out
    after = mapped(tmp_path / "after", new, is_linked=is_linked, base_url=base_url)
    result = run("audit", after.out, "--since", before, "--format", "redirects")
    assert (result.exit_code, len(tomllib.loads(result.stdout)), result.stderr) == (1, 1, "")
    after.write({"../twinmap.toml": f"[redirects]\n{result.stdout}"}).map(base_url=base_url)
    outcome = audit(after.out, "--since", before, "--strict")
    assert (outcome.problems, outcome.report["changes"][0]["kind"]) == ([], "moved")


def test_a_loss_that_no_line_mends_is_told_on_standard_error(tmp_path):
    before = mapped(tmp_path / "before", "a.html").out
    after = HtmlFolder(tmp_path / "after").write({"index.html": html("Home")})
    after.map()
    result = run("audit", after.out, "--since", before, "--format", "redirects")
    assert (result.exit_code, result.stdout, "/a.html has no file" in result.stderr) == (1, "", True)
    assert run("audit", after.out, "--format", "redirects").exit_code == 2


@pytest.mark.parametrize("head", ['<meta name="robots" content="noindex">', ""])
def test_a_hidden_copy_or_one_that_was_always_there_is_no_new_address(audit, tmp_path, head):
    before, after = mapped(tmp_path / "before", "a.html"), HtmlFolder(tmp_path / "after")
    after.write({"index.html": html("Home"), "copy.html": html("Lenses", head=head)}).map()
    if not head:
        shutil.copy(after.out / "copy.html", before.out)
    assert audit(after.out, "--since", before.out).report["changes"][0]["kind"] == "removed"


def test_an_address_with_a_query_is_left_to_the_server(audit, server, other_server):
    other_server.publish({"/": html("Home"), "/?p=1": html("Lenses")})
    server.publish({"/": html("Home"), "/lenses/": html("Lenses")})
    outcome = audit(server.url, "--since", other_server.url)
    assert (outcome.report["changes"][0]["redirect"], "in the server's settings" in outcome.text) == ("", True)


def test_a_line_that_the_settings_hold_is_not_printed_again(tmp_path):
    before, after = mapped(tmp_path / "before", "a.html").out, mapped(tmp_path / "after", "b.html")
    command = "audit", after.out, "--since", before, "--format", "redirects", "--site", after.out.parent
    after.write({"../twinmap.toml": f"[redirects]\n{run(*command).stdout}"})
    assert run(*command).stdout == ""


def test_a_folder_that_became_a_file_is_a_warning_unless_it_is_accepted(audit, tmp_path):
    before, after = mapped(tmp_path / "before", "a/index.html").out, mapped(tmp_path / "after", "a.html").out
    assert audit(after, "--since", before).kinds == ["delisted"]
    (tmp_path / "removed.txt").write_text("/a/  # the host serves it\n")
    assert audit(after, "--since", before, "--allow-removed-from", tmp_path / "removed.txt").kinds == []


def test_a_second_map_still_knows_the_address_that_the_generators_sitemap_gave(tmp_path):
    pages = {"index.html": html("Home", links=["a.html"]), "a.html": html("A"), "sitemap.xml": urlset("/", "/a.html")}
    folder = HtmlFolder(tmp_path).write(pages)
    assert [run("map", folder.out, "--force", "--site", tmp_path).exit_code for _ in range(2)] == [0, 0]
