import feedparser
import pytest
from html_folders import html
from sites import page, run

BASE = "https://example.org"


def read(built, path="/feed.xml"):
    feed = feedparser.parse(built.file(path).read_bytes())
    assert (feed.bozo, feed.version) == (False, "atom10")
    return feed


def test_the_feed_holds_the_newest_dated_pages_that_are_on_both_maps(site):
    files = {f"blog/{day}.md": page("Text.", date=f"2020-01-{day:02}") for day in range(1, 26)}
    files |= {"_index.md": page(date="2021-01-01"), "blog/_index.md": page(date="2021-01-01"), "undated.md": "# A"}
    hiding = [{"draft": "true"}, {"noindex": "true"}, {"sitemap": "false"}, {"expiryDate": "2021-02-01"}]
    files |= {f"hidden-{at}.md": page(date="2021-01-01", **header) for at, header in enumerate(hiding)}
    feed = read(site(files | {"soon.md": page(date="2999-01-01")}, "feed = true").build())
    assert [entry.link for entry in feed.entries] == [f"{BASE}/blog/{day}/" for day in range(25, 5, -1)]


def test_an_entry_has_its_pages_words_as_text_and_its_own_dates(site):
    header = {"title": "'<b>Tea & cake'", "description": "1 < 2", "date": "2020-01-02", "lastmod": "2020-03-04 10:00"}
    settings = 'feed = true\ntitle = "Notes"\ntimezone = "Asia/Tashkent"'
    feed = read(site({"чай.md": page(**header)}, settings, f"{BASE}/notes").build())
    (entry,) = feed.entries
    assert (entry.title, entry.title_detail.type, entry.summary) == ("<b>Tea & cake", "text/plain", "1 < 2")
    assert entry.id == entry.link == f"{BASE}/notes/%D1%87%D0%B0%D0%B9/"
    assert (entry.published, entry.updated) == ("2020-01-01T19:00:00Z", "2020-03-04T05:00:00Z")
    assert (feed.feed.updated, feed.feed.title, feed.feed.author) == (entry.updated, "Notes", "Notes")
    assert {link.rel: link.href for link in feed.feed.links} == {
        "self": f"{BASE}/notes/feed.xml",
        "alternate": f"{BASE}/notes/",
    }


def test_each_language_has_its_feed_in_its_pages_heads_even_with_nothing_dated(site):
    files = {"a.md": page("[Follow](/feed.xml)", date="2020-01-02"), "b.ru.md": "# Б"}
    built = site(files, 'feed = true\nlanguages = ["en", "ru"]').build()
    for path, feed in (("/a/", "/feed.xml"), ("/map/", "/feed.xml"), ("/ru/b/", "/ru/feed.xml")):
        assert built.html(path).xpath("//head/link[@type='application/atom+xml']/@href") == [feed]
    russian = read(built, "/ru/feed.xml")
    assert (russian.entries, russian.feed.language, russian.feed.updated) == ([], "ru", "1970-01-01T00:00:00Z")
    assert "warning" not in built.said


def test_there_is_no_feed_unasked_and_it_goes_when_it_is_turned_off(site):
    assert site({"a.md": page(date="2020-01-02")}, "feed = true").build().file("/feed.xml").exists()
    assert not site({}).build().holds("feed.xml")


def test_a_server_gives_the_same_bytes_whatever_the_time(client, clock):
    web = client({"a.md": page(date="2020-01-02")}, "feed = true")
    clock.ahead += 10**6
    reply = web.get("/feed.xml")
    assert (reply.content_type, reply.data) == (
        "application/atom+xml",
        web.folder.build().file("/feed.xml").read_bytes(),
    )


def test_a_file_of_the_owners_at_its_address_is_a_clash(site):
    assert "/feed.xml" in site({"a.md": "A", "../static/feed.xml": "x"}, 'feed = true\nstatic = "static"').refusal()


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_map_never_replaces_a_generators_feed(built_folder, force):
    files = {"index.html": html("Home"), "feed.xml": "theirs", "../twinmap.toml": f'base_url = "{BASE}"\nfeed = true'}
    folder = built_folder(files)
    result = run("map", folder.out, "--site", folder.root, *force)
    assert (result.exit_code, (folder.out / "feed.xml").read_text()) == (1, "theirs")
    assert "feed = true" in result.output
