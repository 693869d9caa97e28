import gc
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from sites import page

from twinmap.live import reader
from twinmap.render.page import text as page_text

FILES = {"_index.md": "# Home", "a.md": page("Good words.", title="A"), "b/_index.md": "# B", "b/c.md": "# C"}
DRAFTS = {"plan/_index.md": page("Plan.", title="Plan", draft="true"), "plan/step.md": "# Step"}


@pytest.mark.parametrize("broken", [page(title="a: b: c"), "---\ntitle: A", page(weight="x"), b"# Caf\xe9"])
def test_a_page_that_breaks_keeps_its_last_good_version_and_is_logged_once(live, caplog, broken):
    web = live(FILES)
    web.save({"a.md": broken})
    web.wait(60)
    web.save({"b/c.md": "# Other edits go on"})
    assert "Good words." in web.get("/a/").text
    assert "Other edits go on" in web.get("/map").text
    assert "/a/" in web.get("/sitemap-articles.xml").text
    assert caplog.text.count("content/a.md") == 1
    web.save({"a.md": "# Mended"})
    assert "Mended" in web.get("/a/").text


def test_a_draft_caught_at_any_byte_of_a_save_stays_hidden(live):
    web = live(FILES | DRAFTS)
    for whole in (DRAFTS["plan/_index.md"], "+++\ndraft = true\n+++\n", '{\n"draft": true\n}\n'):
        for length in range(len(whole) + 1):
            web.save({"plan/_index.md": whole[:length]})
            assert (web.status("/plan/"), web.status("/plan/step/")) == (404, 404), whole[:length]
    web.save({"plan/_index.md": ""})
    web.wait(600)
    assert web.status("/plan/step/") == 404
    web.save({"plan/_index.md": page(draft="false")})
    assert web.status("/plan/step/") == 200


@pytest.mark.parametrize(
    "damaged",
    [
        "draft: true\n---\nPlan.",
        "x---\ndraft: true\n---\nPlan.",
        "++\ndraft = true\n+++\nPlan.",
        "<<<<<<< HEAD\n---\ndraft: true\n---\nPlan.",
        "---\ntitle: Plan\n---\ndraft: true\n---\nPlan.",
    ],
)
@pytest.mark.parametrize("before", [DRAFTS["plan/_index.md"], "---\ndraft: true"])
def test_a_draft_whose_fence_is_damaged_stays_hidden(live, caplog, before, damaged):
    web = live(FILES | DRAFTS | {"plan/_index.md": before})
    caplog.clear()
    web.save({"plan/_index.md": damaged})
    web.wait(60)
    assert (web.status("/plan/"), web.status("/plan/step/")) == (404, 404)
    assert caplog.text.count("content/plan/_index.md") == 1
    web.save({"plan/_index.md": "Draft on paper first. Then write:\n\n```yaml\ndraft: true\n```"})
    assert web.status("/plan/step/") == 200


def test_an_empty_file_counts_only_once_it_has_stayed_empty(live):
    web = live(FILES)
    web.save({"a.md": "", "new.md": ""})
    assert ("Good words." in web.get("/a/").text, web.status("/new/")) == (True, 404)
    web.wait(3)
    assert ("Good words." in web.get("/a/").text, web.status("/new/")) == (False, 200)


def test_a_draft_index_must_stay_gone_before_its_section_shows(live):
    web = live(FILES | DRAFTS)
    web.save({"plan/_index.md": None})
    assert web.status("/plan/step/") == 404
    web.wait(3)
    assert web.status("/plan/step/") == 200


def test_pages_that_arrive_ahead_of_their_draft_index_wait_for_it(live):
    web = live(FILES)
    for name in ("plan/step.md", "plan/_index.md"):
        web.save({name: DRAFTS[name]})
        assert web.status("/plan/step/") == 404
    web.wait(3)
    assert web.status("/plan/step/") == 404


@pytest.mark.parametrize("index", ["plan/_index.md", "plan.md"])
def test_new_pages_wait_for_an_index_that_is_still_being_written(live, index):
    web = live(FILES)
    web.save({index: "", "plan/step.md": "# Step"})
    web.wait(1)
    assert web.status("/plan/step/") == 404
    web.save({index: "# Plan"})
    web.wait(1)
    assert web.status("/plan/step/") == 200


def test_a_deleted_draft_index_outlasts_the_deleted_pages_below_it(live):
    pages = {f"plan/{number}.md": "# Step" for number in range(60)}
    web = live(FILES | DRAFTS | pages)
    web.save({"plan/_index.md": None})
    for number in range(25):  # until the wait for the index has run out, but not that for the pages
        web.wait(1.5)
        if number == 10:
            web.save(dict.fromkeys(["plan/step.md", *pages]))
        web.save({f"new-{number}.md": "# The tree is never still"})
        assert web.status("/plan/step/") == 404


@pytest.mark.parametrize(("file", "pause"), [("plan/film.mp4", 1.5), ("plan/.film.mp4.Ab12Cd", 20)])
def test_new_pages_wait_for_as_long_as_their_folder_is_being_copied(live, file, pause):
    web = live(FILES)
    web.save({"plan/step.md": "# Step"})
    for size in range(25):
        web.save({file: bytes(size)})
        web.wait(pause)
        assert web.status("/plan/step/") == 404
    web.wait(30)
    assert web.status("/plan/step/") == 200


@pytest.mark.parametrize("settings_come", ["first", "half written", "during the scan"])
def test_a_file_that_comes_with_its_exclude_is_never_served(live, monkeypatch, settings_come):
    web, real = live(FILES), reader.scan
    settings = {"../twinmap.toml": 'base_url = "https://example.org"\nexclude = ["private.*"]'}
    files = {"private.md": "# Private", "private.txt": "", "a.md": "[New link](private.txt)"}
    if settings_come == "during the scan":
        monkeypatch.setattr(reader, "scan", lambda *given, **more: web.folder.write(settings) and real(*given, **more))
    else:
        files |= settings if settings_come == "first" else {"../twinmap.toml": ""}
    for step in (files, settings):
        web.save(step)
        assert (web.status("/private/"), web.status("/private.txt")) == (404, 404)
    web.wait(1)
    assert (web.status("/private/"), "New link" in web.get("/a/").text) == (404, True)


def test_deleting_every_page_takes_them_down_once_they_stay_gone(live):
    web = live(FILES)
    web.save(dict.fromkeys(FILES))
    assert web.status("/a/") == 200
    web.wait(3)
    assert [web.status(path) for path in ("/a/", "/b/c/", "/sitemap.xml", "/robots.txt")] == [404, 404, 404, 200]
    web.save({"a.md": "# Back", "plan/step.md": "# Ahead of its index"})
    assert (web.status("/a/"), web.status("/plan/step/")) == (200, 404)


def test_a_slow_page_holds_up_no_other(live, monkeypatch):
    web, render, begun, done = live(FILES), page_text.render_body, Event(), Event()

    def slowly(body, **how):
        if "Good words." in body:
            begun.set()
            assert done.wait(30)
        return render(body, **how)

    monkeypatch.setattr(page_text, "render_body", slowly)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(web.application.test_client().get, "/a/")
        assert begun.wait(30)
        assert (web.status("/b/c/"), slow.done()) == (200, False)
        done.set()
        assert slow.result().status_code == 200


def test_hiding_the_last_page_hides_it(live):
    web = live({"a.md": "# A"})
    web.save({"a.md": page(draft="true")})
    assert [web.status(path) for path in ("/a/", "/sitemap.xml", "/robots.txt")] == [404, 404, 200]


def test_a_newcomer_cannot_take_a_live_address(live):
    web = live(FILES)
    web.save({"0.md": page("Usurper.", url="/a/")})
    assert "Good words." in web.get("/a/").text


@pytest.mark.parametrize(
    "settings", ["base_url = ", "", None, 'title = "No address"', 'base_url = "https://x.org"\ncontent = "no"']
)
def test_broken_settings_leave_the_last_good_ones_and_pages_still_follow(live, caplog, settings):
    web = live(FILES | {"private.md": "# Private"}, 'exclude = ["private.md"]')
    web.save({"../twinmap.toml": settings})
    web.wait(60)
    web.save({"a.md": page(draft="true")})
    assert [web.status(path) for path in ("/private/", "/a/", "/b/c/", "/robots.txt")] == [404, 404, 200, 200]
    assert "https://example.org/b/c/" in web.get("/sitemap-articles.xml").text
    assert [record.levelname for record in caplog.records] == ["ERROR"]


@pytest.mark.parametrize(
    ("settings", "file", "broken"),
    [
        ("", "twinmap.toml", 'exclude = ["private/"'),
        ('import_from = "mkdocs.yml"', "mkdocs.yml", "exclude_docs: [private/"),
        ('import_from = "mkdocs.yml"', "mkdocs.yml", ""),
    ],
)
def test_nothing_new_is_published_until_broken_settings_are_mended(live, caplog, settings, file, broken):
    held = {
        "d.md": page(draft="true"),
        "p/index.md": page(draft="true"),
        "p/x.md": "",
        "old.txt": "",
        "../s/0.txt": "",
    }
    web = live(FILES | held | {"../mkdocs.yml": "docs_dir: content"}, f'static = "s"\n{settings}')
    good = (web.folder.root / file).read_text()
    web.save({f"../{file}": broken})
    web.wait(60)
    web.save({"n.md": "# New", "d.md": "# D", "p/index.md": None, "a.md": "[Edited](old.txt)", "../s/1.txt": ""})
    new = ("/n/", "/d/", "/p/x/", "/old.txt", "/1.txt")
    for _ in range(2):
        web.wait(60)
        assert [web.status(path) for path in new] == [404] * 5
    assert ("Edited" in web.get("/a/").text, "/n/" in web.get("/map/").text) == (True, False)
    assert "nothing new is published" in caplog.text
    web.save({f"../{file}": good})
    web.wait(60)
    assert [web.status(path) for path in new] == [200] * 5


def test_unreadable_robots_rules_leave_the_last_good_ones(live):
    web = live(FILES | {"../robots.txt": "User-agent: *\nDisallow: /b/"})
    web.save({"../robots.txt": b"\xff\xfe\0", "a.md": "# Edited"})
    web.wait(60)
    assert "Disallow: /b/" in web.get("/robots.txt").text
    assert "Edited" in web.get("/a/").text


def test_a_broken_template_leaves_the_last_good_one(live, caplog):
    web = live(FILES | {"../looks/page.html": "Mine: {{ title }}"}, 'templates = "looks"')
    for broken in ("{% if %}", "{{ 1 / 0 }}"):
        web.save({"../looks/page.html": broken})
        web.wait(1)
        web.save({"a.md": f"# After {len(broken)}"})
        assert (web.get("/a/").text, web.get("/b/c/").text) == (f"Mine: After {len(broken)}", "Mine: C")
    assert caplog.text.count("looks/page.html") == 2


@pytest.mark.parametrize("found_by", ["a request", "the server"])
def test_text_that_fails_to_render_leaves_the_last_good_version(live, monkeypatch, caplog, found_by):
    render = page_text.render_body
    monkeypatch.setattr(page_text, "render_body", lambda body, **how: 1 / 0 if "BOOM" in body else render(body, **how))
    web = live(FILES)
    web.save({"a.md": "# Bad\nBOOM", "new.md": "BOOM"})
    if found_by == "a request":
        assert (web.status("/a/"), web.status("/new/")) == (200, 404)
    else:
        web.wait(0), web.wait(0)
    assert "BOOM" not in web.get("/map").text
    assert "/new/" not in web.get("/sitemap-articles.xml").text
    assert "Good words." in web.get("/a/").text
    assert caplog.text.count("content/a.md") == 1


def test_only_changed_files_are_read_again(live, monkeypatch):
    from twinmap.sources.markdown.record import PageFile

    web, paths, real = live(FILES), [], PageFile.record
    web.wait(3)  # a file that was just saved is always read once more
    monkeypatch.setattr(PageFile, "record", lambda file, *rest: paths.append(file.path) or real(file, *rest))
    web.save({"a.md": "# Edited"})
    assert paths == ["content/a.md"]


def test_touching_a_file_makes_no_new_site(live):
    web = live(FILES)
    site = web.application.extensions["twinmap"].live
    snapshot = site.snapshot
    os.utime(web.folder.root / "content/a.md")
    web.refresh()
    assert site.snapshot is snapshot


def test_a_crawl_fills_the_cache_only_to_its_bound(live, monkeypatch):
    monkeypatch.setattr("twinmap.live.snapshot.PAGE_BYTES", 50_000)
    web = live({f"p{number}.md": f"# Page {number}" for number in range(100)})
    assert all(f"Page {number}" in web.get(f"/p{number}/").text for number in range(100))
    kept = web.application.extensions["twinmap"].live.snapshot.pages.items
    assert 0 < sum(len(item.answer.data) for item in kept.values()) <= 50_000


def test_an_old_site_is_freed_once_the_new_one_is_live(live):
    def count_pages():
        return sys.getrefcount(record)  # each Page that was made from it holds one

    web = live(FILES | {f"many/p{number}.md": "Text." for number in range(300)})
    web.wait(3)  # a file this fresh is always read once more
    web.save({"a.md": "# Settled"})
    record, counts = web.application.extensions["twinmap"].live.snapshot.site.pages["/many/p7/"].record, []
    gc.disable()
    try:
        for number in range(5):
            web.save({"a.md": f"# Edit {number}"})
            web.wait(0)
            assert {web.status(path) for path in ("/map", "/many/", "/many/p7/", "/sitemap-articles.xml")} == {200}
            counts.append(count_pages())
    finally:
        gc.enable()
    assert counts[-1] <= counts[1]
