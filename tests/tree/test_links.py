"""A link reaches the page that its writer meant."""

import pytest
from sites import page

FILES = {
    "_index.md": "# Home",
    "guide/_index.md": "# Guide",
    "guide/README.md": "# Spare",
    "guide/b.md": "# B\n\n## Part two",
    "guide/My Notes.md": "# Notes",
    "guide/cafe\u0301.md": "# Coffee",
    "guide/v1.2.md": "# Release",
    "guide/moved.md": page(slug="elsewhere"),
    "guide/pic one.png": "png",
    "other/deep.md": page(title="What is 50%?"),
    "other/twin.md": "# Published twin",
    "twin.md": page(draft="true"),
    "secret.md": page(draft="true", url="/hush/"),
}
LINKS = {
    "[x](b.md)": "/guide/b/",
    "[x](./b.md#part-two)": "/guide/b/#part-two",
    "[x](b.md?q=1&r=2#part-two)": "/guide/b/?q=1&r=2#part-two",
    "[x](B.MD)": "/guide/b/",
    "[x](b)": "/guide/b/",
    "[x](b.html#part-two)": "/guide/b/#part-two",
    "[x](/guide/b.md)": "/guide/b/",
    "[x](/content/guide/b.md)": "/guide/b/",
    "[x](/guide/b/)": "/guide/b/",
    "[x](/guide/b)": "/guide/b/",
    "[x](../other/deep.md)": "/other/deep/",
    "[x](..\\\\other\\\\deep.md)": "/other/deep/",
    "[x](other/deep.md)": "/other/deep/",
    "[x](other/deep)": "/other/deep/",
    "[x](_index.md)": "/guide/",
    "[x](README.md)": "/guide/",
    "[x](../_index.md)": "/",
    "[x](/)": "/",
    "[x](/other)": "/other/",
    "[x](/map)": "/map/",
    "[x](My%20Notes.md)": "/guide/My%20Notes/",
    "[x](<my notes.md>)": "/guide/My%20Notes/",
    "[x](caf\u00e9.md)": "/guide/caf%C3%A9/",
    "[x](cafe\u0301.md)": "/guide/caf%C3%A9/",
    "[x](v1.2)": "/guide/v1.2/",
    "[x](moved.md)": "/guide/elsewhere/",
    "[x](<Pic One.PNG>)": "/guide/pic%20one.png",
    "[[b]]": "/guide/b/",
    "[[B#Part two|words]]": "/guide/b/#part-two",
    "[[my-notes]]": "/guide/My%20Notes/",
    "[[deep]]": "/other/deep/",
    "[[other/deep.md]]": "/other/deep/",
    "[[v1.2]]": "/guide/v1.2/",
    "[[What is 50%?]]": "/other/deep/",
    "[[twin]]": "/other/twin/",
    "[[pic one.png]]": "/guide/pic%20one.png",
}
FOLDERS = ("/", "/guide/", "/other/", "/map/")


def hrefs(built, path, links):
    """Each link stands in a paragraph of its own, after the word "link"."""
    paragraphs = built.html(path).xpath("//main//p[starts-with(., 'link ')]")
    return {link: next(iter(p.xpath("a/@href")), None) for link, p in zip(links, paragraphs, strict=True)}


def holding(links):
    return page("Opening words.\n\n" + "\n\n".join(f"link {link}" for link in links), description="Links")


@pytest.mark.parametrize("style", ["directory", "html"])
@pytest.mark.parametrize("base", ["", "/learn", "/guide-%D1%8F"])
def test_every_spelling_of_a_link_reaches_its_page(site, base, style):
    def address(href):
        path = href.partition("#")[0].partition("?")[0]
        is_file = style == "html" and path.endswith("/") and path not in FOLDERS
        return base + (href.replace(path, f"{path[:-1]}.html") if is_file else href)

    folder = site({**FILES, "guide/a.md": holding(LINKS)}, f'url_style = "{style}"', f"https://example.org{base}")
    built = folder.build()
    assert hrefs(built, "/guide/a/" if style == "directory" else "/guide/a.html", LINKS) == {
        link: address(href) for link, href in LINKS.items()
    }
    assert "leads nowhere" not in built.said


def test_a_link_may_spell_out_the_sites_sub_folder(site):
    links = {"[x](/learn/guide/b/)": "/learn/guide/b/", "[x](/learn)": "/learn/", "[x](#top)": "#top"}
    built = site({**FILES, "a.md": holding(links)}, base_url="https://example.org/learn").build()
    assert hrefs(built, "/a/", links) == links


@pytest.mark.parametrize("link", ["[x](secret.md)", "[x](/hush/)", "[[secret]]", "[x](twin.md)"])
def test_a_link_to_a_draft_is_reported_as_one(site, link):
    assert "which is not published: it is a draft" in site({**FILES, "a.md": link}).build().said


def test_a_link_that_climbs_out_of_the_content_finds_no_namesake_within(site):
    built = site({"a.ru.md": "[x](../../b.md)", "b.ru.md": "B", "b.md": "B"}, 'languages = ["en", "ru"]').build()
    assert "the link to ../../b.md leads nowhere" in built.said


def test_a_link_that_climbs_out_of_the_sites_sub_folder_is_left_to_the_host(site):
    links = {"[x](../../std/io.html#read)": "../../std/io.html#read", "[x](../gone.html)": "../gone.html"}
    built = site({"a.md": holding(links)}, base_url="https://example.org/book").build()
    assert hrefs(built, "/a/", links) == links
    assert ("std" in built.said, "gone" in built.said) == (False, True)


def test_between_suffixes_a_link_stays_in_its_language_unless_it_names_another(site):
    links = {
        "[x](b.md)": "/ru/b/",
        "[x](v1.2.md)": "/ru/v1.2/",
        "[[b]]": "/ru/b/",
        "[x](b.uz.md)": "/uz/b/",
        "[x](b.en.md)": "/b/",
        "[x](only.md)": "/only/",
        "[x](unready.md)": "/unready/",
        "[x](a.md)": "/a/",
    }
    files = dict.fromkeys(("a.md", "b.md", "b.ru.md", "b.uz.md", "only.md", "unready.md", "v1.2.md", "v1.2.ru.md"), "T")
    files |= {"a.ru.md": holding(links), "unready.ru.md": page(draft="true")}
    assert hrefs(site(files, 'languages = ["en", "ru", "uz"]').build(), "/ru/a/", links) == links


@pytest.mark.parametrize(
    ("english", "setting"), [("", ""), ("en/", ""), ("en/", 'content = "content/{language}"')], ids=str
)
def test_between_folders_a_link_stays_in_its_language_unless_it_names_another(site, english, setting):
    links = {
        "[x](b.md)": "/ru/s/b/",
        "[x](/s/b.md)": "/ru/s/b/",
        "[x](../b/)": "/ru/s/b/",
        "[[b]]": "/ru/s/b/",
        "[x](only.md)": "/s/only/",
        "[x](../only/)": "/s/only/",
        "[x](pic.png)": "/s/pic.png",
        f"[x](../../{english}s/b.md)": "/s/b/",
    }
    files = {f"{english}s/{name}": "T" for name in ("a.md", "b.md", "only.md", "pic.png")}
    files |= {"ru/s/a.md": holding(links), "ru/s/b.md": "T"}
    assert hrefs(site(files, f'languages = ["en", "ru"]\n{setting}').build(), "/ru/s/a/", links) == links


def test_a_wiki_link_picks_among_files_of_one_name_by_their_folders(site):
    files = {f"img/ch{number}/cover.png": str(number) for number in range(3)} | {"a.md": "![[ch1/cover.png]]"}
    assert site(files).build().html("/a/").xpath("//main//img/@src") == ["/img/ch1/cover.png"]
