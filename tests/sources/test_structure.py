"""Where built pages stand on the map: their parents, headings and order."""

import json

import pytest
from html_folders import BASE, html, linked

CRUMBS = {"@type": "BreadcrumbList", "itemListElement": [{"position": 1, "item": {"@id": f"{BASE}/parent.html"}}]}


@pytest.mark.parametrize(
    "mark",
    [
        f'<script type="application/ld+json">{json.dumps({"@graph": [CRUMBS]})}</script>',
        '<ol itemscope itemtype="https://schema.org/BreadcrumbList">'
        '<li itemprop=itemListElement itemscope><a itemprop=item href="parent.html">P</a></ol>',
        '<div vocab="https://schema.org/" typeof=BreadcrumbList><span property=itemListElement typeof=ListItem>'
        '<a property=item typeof=WebPage href="parent.html">P</a></span></div>',
        '<a rel="category tag" href="parent.html">P</a>',
        '<link rel="up" href="parent.html">',
        '<a accesskey="U" href="parent.html">Up</a>',
        '<nav><ul><li><a href="parent.html">P</a><ul><li><a href="child.html">C</a></ul></ul></nav>',
        '<nav><ol><li><a href="parent.html">P</a></li><li><ol><li><a href="child.html">C</a></ol></ol></nav>',
        '<nav><ul><li><a href="parent.html">P</a></li><ul><li><a href="child.html">C</a></ul></ul></nav>',
    ],
)
def test_a_page_stands_under_the_parent_that_it_names(built_folder, mark):
    built = built_folder(linked({"parent.html": html("Parent"), "child.html": html("Child", head=mark)})).map()
    assert built.parent("/child.html") == "Parent"


def test_pages_that_name_each_other_as_parents_are_both_on_the_map(built_folder):
    pages = {f"{a}.html": html(a, head=f'<link rel="up" href="{b}.html">') for a, b in ("ab", "ba")}
    assert set(built_folder(linked(pages)).map().on_map()) == {"/", "/a.html", "/b.html"}


def test_a_menu_gives_headings_and_order(built_folder):
    menu = '<nav><ul><li><span>Start ▾</span><ul><li><a href="/z">Z</a><li><a href="/y">Y</a></ul>'
    menu += '<li><a href="/x">X</a></nav>'
    built = built_folder({f"{name}.html": html(name, head=menu) for name in ("index", "x", "y", "z")}).map()
    assert list(built.on_map()) == ["/", "/z.html", "/y.html", "/x.html"]
    assert [built.parent(path) for path in ("/y.html", "/x.html")] == ["Start", ""]


@pytest.mark.parametrize("own", ['<li><a href="/setup.html">Setup</a>', ""])
def test_a_menus_link_to_a_namesake_in_another_folder_is_not_the_pages_place(built_folder, own):
    menu = f'<nav><ul>{own}<li><a href="/tools/">Tools</a><ul><li><a href="/tools/setup.html">Setup</a></ul></ul></nav>'
    pages = {f"{name}.html": html(name, head=menu) for name in ("setup", "tools/index", "tools/setup")}
    built = built_folder(linked(pages)).map()
    assert [built.parent(path) for path in ("/setup.html", "/tools/setup.html")] == ["", "tools/index"]


def test_folders_that_hold_only_each_other_are_one_heading(built_folder):
    built = built_folder(linked({f"{path}.html": html(path) for path in ("org/acme/a", "org/acme/b", "help")})).map()
    assert built.parent("/org/acme/a.html") == "Org / Acme"


@pytest.mark.parametrize(("listed", "order"), [("cab", "cab"), ("cb", "abc")])
def test_pages_stand_as_their_parent_lists_them_if_it_lists_them_all(built_folder, listed, order):
    pages = {f"posts/{name}.html": html(name) for name in "abc"}
    pages["posts/index.html"] = html("Posts", links=[f"{name}.html" for name in listed])
    assert list(built_folder(linked(pages)).map().on_map())[2:] == [f"/posts/{name}.html" for name in order]


def test_a_chain_of_next_links_gives_the_order_and_no_badge(built_folder):
    order = ["index", "c", "a", "b"]
    heads = [f'<link rel="next" href="{name}.html">' for name in order[1:]] + [""]
    pages = {f"book/{name}.html": html(f"{n}. {name}", head=heads[n]) for n, name in enumerate(order)}
    built = built_folder(linked({"about.html": html("About"), **pages})).map()
    assert [link.text_content() for path, link in built.on_map().items() if "book" in path] == [
        f"{n}. {name}" for n, name in enumerate(order)
    ]
    assert "Textbook" not in built.text("/map/")


def test_a_built_page_whose_source_is_a_textbook_has_the_badge_and_its_own_numbers(built_folder):
    pages = {"book/index.html": html("Optics"), "book/a.html": html("3. Lenses")}
    built = built_folder(linked(pages) | {"../src/book/index.md": "---\ntitle: Optics\nkind: textbook\n---"}).map()
    assert "Textbook" in built.row("/book/")
    assert built.label("/book/a.html") == "3. Lenses"


@pytest.mark.parametrize(("days", "order"), [("123", "cba"), ("321", "abc"), ("132", "abc"), ("111", "abc")])
def test_next_links_that_only_follow_the_dates_leave_posts_newest_first(built_folder, days, order):
    heads = [f'<link rel="next" href="{name}.html">' for name in "bcd"]
    heads = [
        f'{head}<meta property="article:published_time" content="2024-01-0{days[n]}">' for n, head in enumerate(heads)
    ]
    built = built_folder(
        linked({f"{name}.html": html(name, head=head) for name, head in zip("abc", heads, strict=True)})
    ).map()
    assert list(built.on_map())[1:] == [f"/{name}.html" for name in order]


def test_posts_come_newest_first_and_many_stand_under_their_years(built_folder):
    paths = [f"{2020 + n // 12}/{n % 12 + 1:02}/01/post{n}.html" for n in range(24)]
    built = built_folder(linked({"about.html": html("About")} | {path: html(path) for path in paths})).map()
    assert list(built.on_map()) == ["/", "/about.html", *(f"/{path}" for path in reversed(paths))]
    assert built.parent(f"/{paths[0]}") == "2020"
