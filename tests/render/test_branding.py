"""A logo needs no template, and addresses that people guess or mistype behave."""

import pytest
from sites import page, run

LOGO = '<svg xmlns="http://www.w3.org/2000/svg"><script>a()</script><circle r="{}"/></svg>'


def test_a_logo_stands_on_every_page_without_its_scripts_and_follows_its_file(site):
    folder, addresses = site({"a.md": "# A"}, 'logo = "art/Mark.SVG"', "https://example.org/learn"), set()
    for radius in (1, 2):
        built = folder.write({"../art/Mark.SVG": LOGO.format(radius)}).build()
        for path in ("/a/", "/map/", "/404.html"):
            addresses.add(built.html(path).xpath("string(//header//img/@src)"))
        assert f'r="{radius}"' in built.text("/map/logo.svg") and "a()" not in built.text("/map/logo.svg")
    assert [address.partition("?")[0] for address in addresses] == ["/learn/map/logo.svg"] * 2


def test_a_logo_is_served_as_a_picture(client):
    answer = client({"a.md": "# A", "../a.jpg": b"\xff\xd8"}, 'logo = "a.jpg"').get("/map/logo.jpg")
    assert (answer.content_type, answer.data) == ("image/jpeg", b"\xff\xd8")


@pytest.mark.parametrize(("name", "reason"), [("lost.png", "not there"), ("twinmap.toml", "no picture")])
def test_a_logo_that_is_none_is_refused(site, name, reason):
    assert reason in site({"a.md": "# A"}, f'logo = "{name}"').refusal()


def test_a_languages_map_is_found_below_its_folder_too_unless_a_page_is_there(client):
    web = client({"a.md": "# A", "a.ru.md": "# А", "map.uz.md": "# Xarita"}, 'languages = ["en", "ru", "uz"]')
    assert (web.get("/ru/map/").location, web.get("/uz/map/").status_code) == ("/map/ru/", 200)
    assert web.get("/ru/map", follow_redirects=True).request.path == "/map/ru/"


@pytest.mark.parametrize("style", ["directory", "html"])
def test_a_404_page_that_redirects_passes_both_check_and_build(site, style):
    folder = site({"_index.md": "# A", "404.md": page(redirect_to="/")}, f'url_style = "{style}"')
    assert (run("check", folder.root).exit_code, folder.build().file("/404.html").is_file()) == (0, True)
