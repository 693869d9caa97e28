import json

import pytest
from html_folders import html, linked
from sites import Built, page, run

BASE = "https://example.org"
PRODUCTS = "url,title\n/shop/tea,Tea\n/shop/cup,Cup\n"
ENTRIES = 'entries = ["products.csv"]'


@pytest.fixture
def map_list(tmp_path, monkeypatch):
    """Maps a list, and gives the folder. With `fails`, gives what the command says as it refuses."""
    monkeypatch.chdir(tmp_path)

    def make(text, *options, name="pages.csv", base=BASE, fails=False):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        result = run("map", name, "-o", "out", *(["--base-url", base] if base else []), *options)
        assert result.exit_code == fails, result.output
        return result.output if fails else Built(tmp_path / "out", base or BASE, result.output)

    return make


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# Ours\nHTTPS://Example.org:443\n\n https://example.org/a,b \n/c%2Fd\n"),
        ("a.csv", f'{BASE}/\n"{BASE}/a,b"\n/c%2Fd,\n'),
        ("a.json", json.dumps([f"{BASE}/", "/a,b", {"Path": "/c%2Fd", "title": None}])),
    ],
)
def test_bare_addresses_are_a_list_and_give_the_base_url(map_list, name, text):
    built = map_list(text, name=name, base=None)
    locs = {entry.findtext("{*}loc") for entry in built.entries.values()}
    assert locs == {f"{BASE}/", f"{BASE}/map/", f"{BASE}/a,b", f"{BASE}/c%2Fd"}


def test_every_field_of_an_entry_is_a_column(map_list):
    built = map_list(
        "URL;Title;Description;Lastmod;Images;Order;Priority;Changefreq;Video;Sitemap;Parent;Date\n"
        f"/topics/tea;Tea;NULL;31.01.2025;/a.png, b.png|https://cdn.example.org/w_1,h_2/c.png;2;0,5;Weekly;;;;\n"
        f'/film;Film;;;;1;;;"{{""thumbnail"": ""/t.png"", ""content"": ""/f.mp4""}}";yes;{BASE}/topics/tea;\n'
        "/quiet;Quiet;;;;;;;;no;;\n/soon;Soon;;;;;;;;;;2999-01-01\n"
    )
    tea = built.entries["/topics/tea"]
    assert [tea.findtext(f"{{*}}{tag}") for tag in ("lastmod", "priority", "changefreq")] == [
        "2025-01-31",
        "0.5",
        "weekly",
    ]
    images = [f"{BASE}/a.png", f"{BASE}/topics/b.png", "https://cdn.example.org/w_1,h_2/c.png"]
    assert [loc.text for loc in tea.iterfind("{*}image/{*}loc")] == images
    assert built.entries["/film"].findtext("{*}video/{*}content_loc") == f"{BASE}/f.mp4"
    assert (built.listed, set(built.on_map()) - built.listed) == ({"/topics/tea", "/film"}, {"/quiet"})
    assert (built.parent("/film"), built.holds("NULL")) == ("Tea", False)


def test_the_rows_give_the_languages_and_the_one_without_a_folder_is_first(map_list):
    built = map_list("url,language\n/en/tea,en\n/tea,de\n")
    assert built.alternates("/tea") == {"de": "/tea", "en": "/en/tea", "x-default": "/tea"}
    assert set(built.on_map("/map/en/")) == {"/en/tea"}


def test_other_columns_are_named_once_and_of_two_rows_the_first_counts(map_list):
    built = map_list("url,titel,sku,title,title\n/a,x,1,First,y\n/b,x,2,B,y\n/a,x,3,Again,y\n")
    assert built.said.count("ignored: titel, sku, title (column 5)") == 1
    assert 'if "titel" means "title"' in built.said and "pages.csv:4: warning: /a is given more" in built.said
    assert built.label("/a") == "First"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.csv", "url,lastmod\n/a,03/04/2025\n", "a.csv:2: error: the row for /a cannot be used: its lastmod"),
        ("a.csv", "url;order\n/a;1.200\n", '"1.200" is ambiguous'),
        ("a.csv", "url,title\n/a,Café\n".encode("cp1252"), "a.csv:2: error: the file is not UTF-8"),
        ("a.csv", "url\n/a\n".encode("utf-16"), "UTF-16"),
        ("a.csv", "url,title\n/a,Tea, green\n", "a.csv:2: error: the row for /a cannot be used: its cells outnumber"),
        ("a.csv", 'url,title\n/a,"Tea\n/b,Cup\n', "a.csv:2: error: the row cannot be read"),
        ("a.csv", "url,title\n/a,Tea\n,Total\n", "a.csv:3: error: the row cannot be used: its url is empty"),
        ("a.csv", "/a,Tea\nurl,title\n/b,Cup\n", "a.csv:1: error: this address stands above the header"),
        ("a.csv", "/a,Tea\n", 'a.csv:1: error: no column is called "url"'),
        ("a.txt", "/a\n/b Cup\n", 'a.txt:2: error: no column is called "url"'),
        ("a.csv", "url\n/a\n/map/b\n", "a.csv:3: error: the address /map/b is one that Twinmap generates"),
        ("a.csv", "url\nhttps://example.org.test/a\n", "is not within the site"),
        ("a.csv", "url,title\n", "the list has no pages"),
        ("a.csv", " \n", "the file is empty"),
        ("a.xlsx", b"PK\3\4", 'save it as "CSV UTF-8"'),
        ("a.json", '[\n"/a",\n]', "a.json:3: error: the file is not a JSON list"),
        ("a.json", '{"pages": []}', "the file is not a JSON list"),
        ("a.json", '[{"url": "/a", "title": ["A"]}]', "its title is a list"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused_with_its_cause(map_list, tmp_path, name, text, said):
    assert said in map_list(text, name=name, fails=True)
    assert not (tmp_path / "out").exists()


def test_paths_alone_need_a_base_url(map_list):
    assert "--base-url" in map_list(PRODUCTS, base=None, fails=True)


def test_a_second_run_withdraws_a_row_and_keeps_the_owners_files(map_list, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/robots.txt").write_text("User-agent: *\nDisallow: /closed\n")
    (tmp_path / "out/index.html").write_text("theirs")
    assert map_list(f"{PRODUCTS}/closed,Closed\n").listed == {"/shop/tea", "/shop/cup"}
    built = map_list("url\n/shop/tea\n")
    assert (built.holds("/shop/cup"), built.text("/"), "/closed" in built.text("/robots.txt")) == (
        False,
        "theirs",
        True,
    )


def test_a_page_at_the_maps_address_is_not_replaced_even_by_force(map_list, tmp_path):
    (tmp_path / "out/map").mkdir(parents=True)
    (tmp_path / "out/map/index.html").write_text(html("Find us"))
    assert "did not write this file" in map_list(PRODUCTS, "--force", fails=True)


def test_entries_join_a_markdown_site_under_its_rules(site):
    rows = f"{PRODUCTS}/plans/x,Secret\n/old/x,Secret\n/item?id=1,One\n"
    files = {"a.md": "# A\n[Tea](/shop/tea)", "plans/_index.md": page(draft="true"), "../products.csv": rows}
    folder = site(files, f'{ENTRIES}\nexclude = ["old/"]')
    built = folder.build()
    assert built.listed == {"/a/", "/shop/tea", "/shop/cup", "/item?id=1"}
    assert not built.holds("Secret") and not (built.out / "shop").exists() and "warning" not in built.said
    assert "products.csv" not in run("check", folder.root).output
    assert run("explain", "/shop/cup", "--site", folder.root).output.startswith("products.csv:3")
    folder.write({"../products.csv": "url\n/a/\n"})
    assert "products.csv:2" in folder.refusal()


def test_entries_join_a_built_site_whose_own_pages_decide_for_themselves(built_folder):
    pages = {"a.html": html("A"), "quiet/index.html": html("Q", head='<meta name="robots" content="noindex">')}
    rows = f"{PRODUCTS}/a.html,Secret\n/quiet/,Secret\n"
    folder = built_folder(linked(pages) | {"../products.csv": rows, "../twinmap.toml": ENTRIES})
    built = folder.map()
    assert (built.listed, built.holds("Secret")) == ({"/a.html", "/shop/tea", "/shop/cup"}, False)
    assert "in /sitemap-articles.xml" in run("explain", "/shop/tea", "--site", folder.root).output
    folder.write({"../products.csv": "url\ntea\n"})
    assert "products.csv:2: error" in folder.refusal()


def test_a_server_follows_a_list_and_a_slip_costs_only_its_row(site, serve):
    server = serve(folder := site({"../products.csv": PRODUCTS}, ENTRIES))
    assert server.shows("/map", "/shop/cup")
    folder.write({"../products.csv": "url,lastmod\n/shop/tea,\n/shop/pot,\n/shop/cup,soon\n"})
    assert server.shows("/map", "/shop/pot") and server.says("products.csv:4")
    assert "/shop/cup" not in server.get("/map").text
    folder.write({"../products.csv": ""})
    assert server.says("the file is empty") and "/shop/pot" in server.get("/sitemap-articles.xml").text


def test_a_list_that_is_still_being_written_is_not_served(client, clock):
    web = client({"a.md": "# A", "../products.csv": PRODUCTS}, ENTRIES)
    web.folder.write({"../products.csv": "url,title\n/shop/t"})
    web.refresh()
    assert "/shop/cup" in web.get("/map").text
    clock.ahead += 1
    web.refresh()
    assert "/shop/cup" not in web.get("/map").text


def test_an_image_or_a_video_may_have_its_full_address(map_list):
    video = {"thumbnail": f"{BASE}/t.png", "content": f"{BASE}/f.mp4"}
    rows = [
        {"url": "/a", "images": [f"{BASE}/a%20b.png?w=1"], "video": video},
        {"url": "/b", "images": "{/c.png,/d.png}"},
    ]
    found = map_list(json.dumps(rows), name="a.json").entries
    assert [loc.text for loc in found["/a"].iterfind("{*}image/{*}loc")] == [f"{BASE}/a%20b.png?w=1"]
    assert found["/a"].findtext("{*}video/{*}content_loc") == f"{BASE}/f.mp4"
    assert [loc.text for loc in found["/b"].iterfind("{*}image/{*}loc")] == [f"{BASE}/c.png", f"{BASE}/d.png"]


@pytest.mark.parametrize("separator", ",\t")
def test_stray_quotes_swallow_no_rows_but_a_cell_may_have_several_lines(map_list, separator):
    said = map_list('url,title\n/a,"Tea\n/b,B\n/c,Pot 12"\n/d,D\n'.replace(",", separator), fails=True)
    assert "pages.csv:2: error: a quote that opens here" in said
    assert map_list(f'url{separator}description\n/a{separator}"See\n{BASE}/b, and more"\n').listed == {"/a"}


def test_a_rows_priority_is_its_own(map_list):
    terms = map_list("url,priority,changefreq\n/,1.0,hourly\n/terms,,\n").entries["/terms"]
    assert (terms.find("{*}priority"), terms.find("{*}changefreq")) == (None, None)


@pytest.mark.parametrize(
    ("column", "hidden", "shown"),
    [
        ("Draft", "TRUE", "FALSE"),
        ("noindex", "1", "0"),
        ("is_published", "f", "t"),
        ("post_status", "private", "publish"),
        ("Indexability", "Non-Indexable", "Indexable"),
    ],
)
def test_a_row_that_says_it_is_not_public_is_left_out_with_a_warning(map_list, column, hidden, shown):
    built = map_list(f"url,{column}\n/a,{shown}\n/secret,{hidden}\n/b,\n")
    assert (built.listed, built.holds("secret")) == ({"/a", "/b"}, False)
    assert "pages.csv:3: warning" in built.said and "keeps 1 row off the maps" in built.said


def test_the_summary_names_the_rows_that_wait_for_a_date_and_offers_no_text(map_list):
    said = map_list("url,date\n/a,\n/shop/,2999-01-01\n/shop/b,2020-01-01\n").said
    assert "has not come: /shop/, /shop/b" in said and "search    titles and descriptions\n" in said


def test_the_first_language_is_the_one_that_no_address_names(map_list):
    built = map_list("url,language\n/de/,de_DE\n/de/info,de_DE\n/about,en\n")
    assert (set(built.on_map()), "/de/info" in built.on_map("/map/de-DE/")) == ({"/about"}, True)
