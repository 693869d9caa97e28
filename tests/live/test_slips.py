"""A slip costs at most its own page, and never publishes what was hidden."""

import random
import re
from datetime import UTC, datetime

import pytest
from sites import PROJECT, page, snapshot

from twinmap.live.watch import ChangedPaths
from twinmap.web.application import open_site

FILES = {"_index.md": "# Home", "a.md": page("Good words.", title="A"), "b/_index.md": "# B", "b/c.md": "# C"}
TYPO = "Robots: a primer"
HARMLESS = [
    page(title=TYPO),
    page(title=TYPO, date="TODAY"),
    page(title=TYPO, draft="false # ready"),
    page("The draft: of a ship.", title=TYPO, expiryDate="2999-01-01"),
    page(title=TYPO, cascade="\n  draft: true\n  target:\n    path: /plans/**"),
    page(date="03/04/2025"),
    page(draft="flase"),
    "---\ntitle: Home\n\n## Build a telescope\n\nWrite this:\n\n```\ndraft: true\n```\n",
    "title: Home\n---\nText.",
    "# Home\n\n<<<<<<< HEAD\nOne.\n=======\nTwo.\n>>>>>>> topic\n",
]
PLAINLY_HIDING = [
    page(title=TYPO, draft="true"),
    page(weight="x", published="no # later"),
    page(title=TYPO, date="2999-01-01"),
    page(title=TYPO, cascade="\n  draft: true"),
    "---\ntitle: B\ndraft true\n---\n",
    "---\ntitle: B\n  draft: true\n---\n",
    "---\ntitle: B\n---draft: true\n",
    "---\ntitle: B\n---\ndraft: true\n",
    "publishDate: 2999-01-01\n---\n",
    "+++\ntitle = B\ndraft = true\n+++\n",
    "+++\n[params]\ndraft = true\n+++\n",
    '{"title": "B", "draft": true,}\n',
    page(draft="true").encode("utf-16"),
]
DOUBTFUL = [page(draft="ture"), page(date="03/04/2999"), page(date="soon"), page(cascade="\n  draft: true\n x: [")]


@pytest.mark.parametrize("slip", HARMLESS)
def test_a_slip_on_the_home_page_costs_nothing_live_and_only_that_page_at_a_start(live, slip):
    slip = slip.replace("TODAY", datetime.now(UTC).date().isoformat())
    running = live(FILES)
    running.save({"_index.md": slip})
    running.wait(60)
    for web, home in ((running, 200), (live(FILES | {"_index.md": slip}), 404)):
        assert [web.status(path) for path in ("/", "/a/", "/b/c/", "/map", "/sitemap.xml")] == [home, *[200] * 4]


@pytest.mark.parametrize("slip", PLAINLY_HIDING)
def test_a_line_that_plainly_hides_a_section_is_obeyed_beside_a_slip(live, caplog, slip):
    running = live(FILES)
    running.save({"b/_index.md": slip})
    assert "content/b/_index.md: the page was taken down" in caplog.text
    for web in (running, live(FILES | {"b/_index.md": slip})):
        assert [web.status(path) for path in ("/b/", "/b/c/", "/a/")] == [404, 404, 200]
    running.save({"b/_index.md": page(title=TYPO)})
    assert running.status("/b/") == 200


@pytest.mark.parametrize("slip", DOUBTFUL)
def test_a_line_that_may_hide_a_section_counts_only_without_a_last_good_version(live, caplog, slip):
    running = live(FILES)
    running.save({"b/_index.md": slip})
    assert (running.status("/b/"), running.status("/b/c/"), "taken down" in caplog.text) == (200, 200, False)
    assert live(FILES | {"b/_index.md": slip}).status("/b/c/") == 404


def test_noindex_beside_a_slip_applies_to_the_last_good_version(live):
    web = live(FILES)
    web.save({"a.md": page(title=TYPO, robots="noindex")})
    assert all(words in web.get("/a/").text for words in ("Good words.", "noindex"))
    assert "/a/" not in web.get("/sitemap-articles.xml").text


def test_a_server_starts_even_if_its_only_page_is_broken(live):
    web = live({"_index.md": page(title=TYPO)})
    assert (web.status("/"), web.status("/robots.txt")) == (404, 200)
    web.save({"_index.md": "# Mended"})
    assert web.status("/") == 200


def test_a_draft_in_the_preview_keeps_its_last_good_version(live):
    web = live(FILES | {"d.md": page("Draft words.", draft="true")}, preview=True)
    web.save({"d.md": page(title=TYPO, draft="true")})
    assert all(words in web.get("/d/").text for words in ("Draft words.", "content/d.md:2"))


@pytest.mark.parametrize("url", ["/b/c/", "/map/"])
def test_a_page_whose_new_address_is_taken_keeps_its_last_good_version(live, caplog, url):
    web = live(FILES)
    for words in ("New words.", "Newer words."):
        web.save({"a.md": page(words, url=url)})
        web.wait(60)
        assert "Good words." in web.get("/a/").text
    assert caplog.text.count("ERROR") == 1
    web.save({"a.md": page("Moved.", url="/b/c/")})
    web.save({"b/c.md": None})
    assert (web.status("/a/"), "Moved." in web.get("/b/c/").text) == (404, True)


def test_a_fault_in_what_is_plainly_a_draft_does_not_stop_a_build(site):
    drafts = {"d.md": page("SECRET", title=TYPO, draft="true"), "p/_index.md": page(draft="true"), "p/x.md": "---\n"}
    built = site(FILES | drafts).build()
    assert ("content/d.md:2: warning" in built.said, built.holds("SECRET")) == (True, False)
    for unclear in ("draft: true\n---\n", "---\ndraft: true\ndraft: false\n---\n"):
        assert "content/d.md" in site({"d.md": unclear}).refusal()


def test_a_date_with_no_fences_holds_its_page_back_with_a_warning(site):
    built = site(FILES | {"x.md": "date: 2999-01-01\n\nSECRET", "y.md": "date: 2020-01-01\n\nText."}).build()
    assert "content/x.md:1: warning" in built.said
    assert (built.holds("SECRET"), "/y/" in built.listed) == (False, True)


# Beside the sample's one draft: each file, with the addresses that it hides.
HIDDEN = {
    "physics/waves/doppler-effect.md": (None, ["/physics/waves/doppler-effect/"]),
    "launch.md": (page("Soon.\n\n---\n\nMore.", title='"Launch"', date="2999-01-01", order=1), ["/launch/"]),
    "plans/_index.md": (page("Plans.", title="Plans", published="false"), ["/plans/", "/plans/step/"]),
    "later/_index.md": ('+++\ndraft = true\ntitle = "Later"\n[params]\nx = 1\n+++\n', ["/later/", "/later/step/"]),
}
HIDING_KEY = re.compile(r"^ *(?:draft|published|date)(?![\w-])(?!.*#)", re.M)


def slipped(text, rng):
    """One line or fence of the header deleted, doubled or mistyped."""
    lines = text.split("\n")
    number = rng.randint(0, lines.index(lines[0], 1))
    line = lines[number]
    at, key = rng.randint(0, len(line)), rng.choice("ex :-\"'[{,=\t")
    typos = [line[:at] + key + line[at:], line[:at] + key + line[at + 1 :], line[:at] + line[at + 1 :]]
    lines[number : number + 1] = rng.choice([[], [line, line], *([typo] for typo in typos)])
    return "\n".join(lines)


def test_500_random_slips_take_down_no_public_page_and_publish_no_hidden_one(live, clock):
    files = {name: data.decode() for name, data in snapshot(PROJECT / "content").items() if name.endswith(".md")}
    files |= {name: text for name, (text, _) in HIDDEN.items() if text} | {"plans/step.md": "", "later/step.md": ""}
    web, rng = live(files, 'languages = ["en", "ru", "uz"]'), random.Random(12)
    public = {page.record.path: url for url, page in web.site.snapshot.site.pages.items()}
    headed = sorted(name for name, text in files.items() if text.startswith(("---", "+++")))

    def save(name, text):
        web.folder.write({name: text})
        for _ in range(2):  # the second time, any wait is over
            clock.ahead += 3
            web.site.refresh(ChangedPaths({f"content/{name}"}))
            web.site.do_pending_work(60)

    for _ in range(500):
        name = rng.choice(rng.choice([headed, list(HIDDEN)]))
        save(name, text := slipped(files[name], rng))
        assert web.site.snapshot.site.pages.keys() >= set(public.values()), text
        for url in (public.get(f"content/{name}", "/"), "/map", "/sitemap.xml"):
            assert web.status(url) == 200, text
        if name in HIDDEN and HIDING_KEY.search(text):
            assert {web.status(url) for url in HIDDEN[name][1]} == {404}, text
            restarted = open_site(str(web.folder.root), None, clock=clock).snapshot.site.pages
            assert restarted.keys().isdisjoint(HIDDEN[name][1]), text
        save(name, files[name])
