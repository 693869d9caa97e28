"""`twinmap map URL` on the habits of shops, wikis and forums: views, sessions, and errors sent as pages."""

import pytest
from html_folders import html
from running_sites import NAMES, NOINDEX, listing


def test_a_product_stands_under_its_trail_and_its_forms_and_filters_are_not_listed(running):
    trail = '<nav aria-label="Breadcrumb"><a href="/">Home</a> <a href="/tools/">Tools</a></nav>'
    products = [f"/{first}{second}/" for first in "abcdefghij" for second in "klmnop"]
    running.link("/tools/")
    running.routes["/tools/"] = listing("Tools", products, ["?rating=5"])
    running.routes["/tools/?rating=5"] = "<title>Tools</title><main><h1>Tools</h1><p>No products were found.</p>"
    for path in products:
        title = f"Product {path.strip('/')}"
        running.routes[path] = trail + html(title, "<p>It is made with care in a workshop.</p>", links=["review/new/"])
        running.routes[f"{path}review/new/"] = html(title, "<p>It is made with care in a workshop.</p><p>Score")
    built = running.map()
    assert built.listed == {*NAMES, "/tools/", *products}
    assert built.parent("/ak/") == "Tools"
    assert sum("review" in path for path in running.server.asked) <= 30


def test_a_block_themes_categories_and_authors_are_known_by_their_boxes(running):
    marks = (
        '<div class="taxonomy-category"><a rel="tag" href="/c/">Optics</a></div><p class="author"><a href="/u/">U</a>'
    )
    running.routes |= {"/alpha/": html("Alpha", marks), "/c/": listing("Optics", NAMES[:1]), "/u/": listing("U", NAMES)}
    built = running.map()
    assert (built.parent("/alpha/"), built.listed) == ("Optics", {*NAMES, "/c/"})


@pytest.mark.parametrize("tail", ["?utm_source=menu", f"?PHPSESSID={'a1' * 13}", f";jsessionid={'B2' * 16}"])
def test_a_campaign_or_a_session_is_no_part_of_an_address(running, tail):
    running.link(f"/new{tail}", "/story?sid=7")
    running.routes |= {"/new": html("New"), "/story?sid=7": html("Story")}
    listed = {entry.findtext("{*}loc") for entry in running.map().entries.values()}
    assert {f"{running.server.url}/new", f"{running.server.url}/story?sid=7"} <= listed
    assert not any(tail in path for path in running.server.asked)


def test_a_page_for_unknown_addresses_is_not_listed_though_it_answers_200(running):
    running.link("/lost/", "/mislaid/")
    running.server.otherwise = lambda request: html("Hoppla", f"<p>{request.path} gibt es hier nicht.</p>")
    assert running.map().listed == set(NAMES)


def test_an_outage_that_answers_200_leaves_the_maps(running):
    paths = [f"/p{number}" for number in range(20)]
    running.link(*paths)
    running.routes |= {path: html(path) for path in paths}
    running.map()
    running.routes |= dict.fromkeys([*paths, *NAMES], html("Under repair"))
    assert ": error: " in running.refusal()


def test_a_firewall_that_shuts_the_crawl_out_leaves_the_maps(running):
    running.map()
    home = running.routes["/"]
    running.routes |= {
        "/kappa/": (403, {}, ""),
        "/": lambda _: (403, {}, "") if "/kappa/" in running.server.asked else home,
    }
    assert "403" in running.refusal()


def test_a_page_at_the_maps_address_is_found_though_nothing_links_to_it(running):
    running.routes["/map/"] = html("How to find us")
    assert "this page is at the map's address" in running.refusal()


@pytest.mark.parametrize("pattern", ["Talk:*", "/index.php?title&view"])
def test_exclude_matches_a_parameters_value_or_the_shape_that_a_message_names(running, pattern):
    running.link("/index.php?view=a&title=Talk:Lenses")
    running.routes["/index.php?view=a&title=Talk:Lenses"] = html("Talk")
    (running.root / "twinmap.toml").write_text(f'exclude = ["{pattern}"]')
    assert running.map().listed == set(NAMES)


def test_a_shape_is_judged_by_a_fair_sample(running):
    paths = [f"/item?id={number}" for number in range(100)]
    running.link(*paths)
    running.routes |= {path: html(path, head=NOINDEX * (number < 40)) for number, path in enumerate(paths)}
    assert sum("/item?" in entry.findtext("{*}loc") for entry in running.map().entries.values()) == 60


@pytest.mark.parametrize("body", ["%PDF-1.4 x", '{"title": "A"}', '<?xml version="1.0"?>\n<rss><title>A</title></rss>'])
def test_a_file_that_is_sent_as_html_is_not_listed(running, body):
    running.routes["/alpha/"] = body
    assert running.map().listed == set(NAMES[1:])


def test_a_sitemap_that_was_forgotten_years_ago_omits_nothing(running):
    running.server.publish({path: running.routes[path] for path in ("/", *NAMES[1:])})
    assert running.map().listed == set(NAMES[1:])
    running.routes["/sitemap.xml"] = running.routes["/sitemap.xml"].replace(
        "</loc>", "</loc><lastmod>2015-01-02</lastmod>"
    )
    assert running.map().listed == set(NAMES)
