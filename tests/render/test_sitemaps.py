import random

import pytest
from lxml import etree
from sites import page, snapshot
from trees import random_records, record, site_of

from twinmap.model.protocol import MAX_BYTES
from twinmap.model.settings import SitemapSettings
from twinmap.outputs import Outputs


def urlsets(site):
    outputs = Outputs(site)
    return {url: outputs.get(url).render().data for url in outputs.sitemaps.files}


def locs(data):
    return [loc.text for loc in etree.fromstring(data).iterfind("{*}url/{*}loc")]


@pytest.mark.parametrize("seed", range(20))
def test_the_map_and_the_sitemap_agree(site, seed):
    rng = random.Random(seed)
    headers = [{}] * 8 + [{"draft": "yes"}, {"noindex": "true"}, {"sitemap": "false"}, {"date": "2999-01-01"}]
    folders, files = [""], {"home.md": "# Home"}
    for number in range(rng.choice((8, 150, 260))):
        folder = rng.choice(folders)
        if rng.random() < 0.15:
            folders.append(f"{folder}{rng.choice(('part', 'глава', 'a & b'))} {number}/")
            if rng.random() < 0.7:
                files[f"{folders[-1]}_index.md"] = page("# Part", **rng.choice(headers))
        else:
            files[f"{folder}{number}.md"] = page("# Page", **rng.choice(headers))
    split = rng.choice(("kind", "section", "language", "none"))
    built = site(
        files, f'[sitemap]\nsplit = "{split}"\nurls_per_file = 40\ngzip = {str(seed % 2 == 0).lower()}'
    ).build()

    unlisted = {
        f"/{name.removesuffix('_index.md').replace('.md', '/')}" for name, text in files.items() if "sitemap" in text
    }
    assert built.listed == built.on_map().keys() - unlisted - {"/"}
    assert sum(map(len, built.sitemaps.values())) == len(built.entries)
    assert all(0 < len(entries) <= 40 for entries in built.sitemaps.values())
    assert all(built.file(path).is_file() for path in built.entries)


@pytest.mark.parametrize("seed", range(10))
def test_one_more_page_changes_one_file_or_halves_it(seed):
    records, options = random_records(seed, 1500), SitemapSettings(urls_per_file=100)
    before = urlsets(site_of(records, sitemap=options))
    after = urlsets(site_of([*records, record("content/0-new.md", order=-1)], sitemap=options))
    assert sum(after.get(url) != data for url, data in before.items()) == 1


def test_a_file_over_the_byte_limit_is_halved():
    images = tuple(f"https://images.example/{'x' * 1900}?a={number}&b" for number in range(10))
    files = urlsets(site_of([record(f"content/p{number}.md", images=images) for number in range(2800)]))
    articles = {url: data for url, data in files.items() if "articles" in url}
    assert list(articles) == ["/sitemap-articles-0.xml", "/sitemap-articles-1.xml"]
    assert max(map(len, articles.values())) <= MAX_BYTES < sum(map(len, articles.values()))
    assert len({loc for data in articles.values() for loc in locs(data)}) == 2800


def test_each_kind_has_its_own_file_with_its_newest_date_in_the_index(site):
    built = site(
        {
            "book/_index.md": page(kind="textbook", lastmod="2024-01-01"),
            "book/one.md": page(lastmod="2024-03-01T01:00:00+05:00"),
            "book/two.md": page(lastmod="2024-02-29T23:00:00Z"),
            "notes/a.md": "# A",
        }
    ).build()
    assert {path: set(entries) for path, entries in built.sitemaps.items()} == {
        "/sitemap-articles.xml": {"/notes/a/"},
        "/sitemap-sections.xml": {"/", "/notes/", "/map/"},
        "/sitemap-textbooks.xml": {"/book/", "/book/one/", "/book/two/"},
    }
    assert [file.findtext("{*}lastmod") for file in built.xml("/sitemap.xml")] == [None, None, "2024-02-29T23:00:00Z"]


def test_with_no_split_the_sitemap_is_itself_the_urlset(site):
    built = site({"a.md": "# A"}, '[sitemap]\nsplit = "none"').build()
    assert [name for name in snapshot(built.out) if name.startswith("sitemap")] == ["sitemap.xml"]
    assert built.listed == {"/a/"}


def test_priority_and_changefreq_come_from_the_nearest_index_file(site):
    files = {"s/_index.md": page(priority="0,5", changefreq="Weekly"), "s/a.md": page(priority=1), "b.md": "# B"}
    entries = site(files).build().entries
    assert [child.text for child in entries["/s/a/"]] == ["https://example.org/s/a/", "weekly", "1.0"]
    assert len(entries["/b/"]) == 1


def test_images_and_a_video_are_listed_with_full_addresses(site):
    video = "\n  file: lens.mp4\n  thumbnail: lens.png\n  duration: '2:05'"
    text = (
        "# Lenses\n\nHow a lens bends light.\n\n![A](lens.png) ![B](gone.png) ![C](https://cdn.example/a.png?x=1&y=2)"
    )
    built = site({"a/index.md": page(text, video=video), "a/lens.png": "p", "a/lens.mp4": "v"}).build()
    entry = built.entries["/a/"]
    images = [loc.text for loc in entry.iterfind("{*}image/{*}loc")]
    assert images == ["https://example.org/a/lens.png", "https://cdn.example/a.png?x=1&y=2"]
    assert [child.text for child in entry.find("{*}video")] == [
        "https://example.org/a/lens.png",
        "Lenses",
        "How a lens bends light.",
        "https://example.org/a/lens.mp4",
        "125",
    ]
    assert built.text("/a/lens.mp4") == "v"


def test_an_unquoted_duration_keeps_its_meaning(site):
    video = "\n  player: https://player.example/1\n  thumbnail: https://player.example/1.png\n  duration: 12:34"
    assert site({"a.md": page(video=video)}).build().entries["/a/"].findtext("{*}video/{*}duration") == "754"


def test_the_owners_rules_are_kept_and_close_pages(site):
    rules = "\ufeffUser-agent: *\r\nDisallow: /me/\r\nAllow: /me/help/\r\nSitemap: https://example.org/sitemap.xml\r\n"
    files = {"../robots.txt": rules, "me/home.md": "", "me/help.md": "", "menu.md": ""}
    built = site(files, '[sitemap]\nextra = ["https://example.org/shop.xml"]').build()
    assert built.listed == {"/me/help/", "/menu/"}
    assert "/me/home/" in built.on_map()
    lines = [line for line in built.text("/robots.txt").splitlines() if line.startswith(("Sitemap", "Disallow"))]
    assert lines == [
        "Disallow: /me/",
        "Sitemap: https://example.org/sitemap.xml",
        "Sitemap: https://example.org/shop.xml",
    ]


def test_with_nothing_to_index_there_is_no_sitemap(site):
    built = site({"../robots.txt": "User-agent: *\nDisallow: /\n", "a.md": "# A"}).build()
    assert not list(built.out.glob("sitemap*"))
    assert "Sitemap" not in built.text("/robots.txt")


def test_a_site_in_a_sub_folder_is_told_the_line_for_the_hosts_robots_txt(site):
    built = site({"a.md": "# A"}, base_url="https://example.org/learn").build()
    assert "https://example.org/robots.txt: Sitemap: https://example.org/learn/sitemap.xml" in built.said
    assert built.listed == {"/a/"}


def test_llms_txt_lists_the_sitemaps_pages_as_text(site):
    files = {"s/a.md": page(title="'A [b]'", description="On <b>."), "s/b.md": page(noindex="yes")}
    built = site(files, 'title = "Notes"\nllms_txt = true').build()
    assert built.text("/llms.txt").startswith("# Notes\n")
    assert built.text("/llms.txt").endswith(
        "## S\n\n- [S](https://example.org/s/)\n- [A \\[b\\]](https://example.org/s/a/): On \\<b\\>.\n"
    )


@pytest.mark.parametrize("agent", ["Googlebot", "googlebot/2.1", "Yandex", "YandexBot", "Bingbot"])
def test_a_site_that_admits_only_a_search_engine_has_its_sitemap(site, agent):
    rules = f"User-agent: *\nDisallow: /\n\nUser-agent: {agent}\nDisallow: /b/"
    assert site({"a.md": "", "b.md": "", "../robots.txt": rules}).build().listed == {"/a/"}


def test_a_group_that_runs_on_into_a_closing_one_is_reported(site):
    rules = "User-agent: *\nCrawl-delay: 5\n\nUser-agent: GPTBot\nDisallow: /"
    built = site({"a.md": "", "../robots.txt": rules}).build()
    assert "shares the next group's" in built.said and not built.file("/sitemap.xml").exists()
