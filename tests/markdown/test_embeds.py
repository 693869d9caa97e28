"""Images, frames, drawings, listings and video: each is shown in some form, or warned of."""

import json
from base64 import b64decode

import pytest
from bodies import find, text_of, warnings_of
from lxml import etree
from sites import page

PNG = "data:image/png;base64,iVBORw0KGgo="


def test_an_embedded_image_is_kept_but_no_other_data(render):
    body = render(f'![a][1] [b]({PNG}) <a href=" DaTa:text/html,x">c</a> ![d](data:text/html,x)\n\n[1]: <{PNG}>')
    assert find(body, "//@src | //@href") == [PNG]
    assert {kind for kind, _ in warnings_of(body)} == {"left-out"}


@pytest.mark.parametrize("trust", [False, True])
@pytest.mark.parametrize("address", [r"C:\Users\u\p.png", "file:///home/u/p.png"])
def test_an_image_on_the_authors_disk_is_warned_of(render, address, trust):
    body = render(f"x\n\n![shot]({address})", trust=trust)
    assert warnings_of(body) == [("left-out", 3)]
    assert trust or text_of(body) == "x shot […]"


@pytest.mark.parametrize("text", ['![](a.png){width="2in"\nheight="2.54cm"}', "![](a.png){ width=192 height=96px }"])
def test_an_image_takes_its_size_in_pixels(render, text):
    body = render(text)
    assert (find(body, "//img/@width"), find(body, "//img/@height"), text_of(body)) == (["192"], ["96"], "")


def test_a_trusted_image_needs_no_address(render):
    assert find(render('<img data-src="a.png">', trust=True), "//img/@data-src") == ["a.png"]


def test_a_frame_becomes_a_link(render):
    body = render(
        '<iframe title="A *&lt;b&gt;"\n src="https://v.example/1?a&amp;b"></iframe>\n\n<iframe src="x"></iframe>'
    )
    assert (find(body, "//a/@href"), find(body, "//iframe")) == (["https://v.example/1?a&b"], [])
    assert (text_of(body), warnings_of(body)) == ("A *<b> [Not shown here]", [("left-out", 4)])


def test_a_drawing_becomes_an_image_in_which_no_script_runs(render):
    body = render(
        '<svg viewBox="0 0 9 9">\n<title>A ray</title>\n\n<path style="stroke:red" d="M0 0L9 9"/>\n</svg>\n\nx'
    )
    (image,) = find(body, "//img")
    drawing = etree.fromstring(b64decode(image.get("src").removeprefix("data:image/svg+xml;base64,")))
    assert (drawing.tag, drawing[1].get("style")) == ("{http://www.w3.org/2000/svg}svg", "stroke:red")
    assert (image.get("alt"), text_of(body)) == ("A ray", "x")


@pytest.mark.parametrize(
    "element",
    [
        "<svg><g></svg>",
        "<script>a</script>",
        '<embed src="a.pdf">',
        '<Chart of="a" />',
        '<Tab label="A">\n\nb\n\n</Tab>',
    ],
)
def test_other_elements_are_left_out_with_a_warning(render, element):
    assert warnings_of(render(f"x\n\n{element}")) == [("left-out", 3)]
    assert warnings_of(render(f"x\n\n{element}", trust=True)) == []


def test_a_listing_keeps_its_caption(render):
    text = '<Listing number="2-1" file-name="a.rs" caption="A `Box<T>`">\n\n```rust\nx\n```\n\n</Listing>'
    body = render(text)
    assert (text_of(body), body.problems) == ("a.rs x Listing 2-1: A Box<T>", ())
    assert find(body, "//figure/figcaption/code/text()") == ["Box<T>"]


def test_a_player_is_embedded_in_a_sandbox_and_described(site):
    video = "{player: 'https://v.example/b', thumbnail: 'https://v.example/b.jpg', duration: 90}"
    shown = site({"a.md": page("On lenses and light.", title="'A </script>'", date="2025-03-04", video=video)})
    shown = shown.build().html("/a/")
    (frame,) = shown.xpath("//iframe[@src='https://v.example/b']")
    assert "allow-scripts" in frame.get("sandbox") and "allow-top-navigation" not in frame.get("sandbox")
    assert json.loads(shown.xpath("string(//main//script)")) == {
        "@context": "https://schema.org",
        "@type": "VideoObject",
        "name": "A </script>",
        "description": "On lenses and light.",
        "thumbnailUrl": "https://v.example/b.jpg",
        "uploadDate": "2025-03-04",
        "embedUrl": "https://v.example/b",
        "duration": "PT90S",
    }


def test_another_hosts_file_plays_but_loads_nothing_before(site):
    built = site(
        {"a.md": page(video="{file: 'https://v.example/a.mp4', thumbnail: 'https://v.example/a.jpg'}")}
    ).build()
    assert built.html("/a/").xpath("//video[@preload='none']/@src | //@poster") == ["https://v.example/a.mp4"]
