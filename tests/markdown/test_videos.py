"""A lesson's video plays, however it is written, and only one with a picture is in the sitemap."""

import pytest
from sites import page

FILES = dict.fromkeys(("one.webm", "two.webm", "song.mp3", "t.png"), "x")
WHOLE = "{file: one.webm, thumbnail: t.png}"


@pytest.mark.parametrize(
    ("video", "text", "played"),
    [
        ("{file: one.webm}", "Text.", ["/one.webm"]),
        ("one.webm", "Text.", ["/one.webm"]),
        ("{file: one.webm, thumbnail: lost.png}", "Text.", ["/one.webm"]),
        (WHOLE, '<video src="two.webm"></video>', ["/one.webm", "/two.webm"]),
        (WHOLE, "Watch: ![It](one.webm)", ["/one.webm"]),
        ("", "![The experiment](two.webm) ![[one.webm]] ![](song.mp3)", ["/two.webm", "/one.webm", "/song.mp3"]),
    ],
)
@pytest.mark.parametrize("dialect", ["commonmark", "python-markdown"])
def test_each_video_has_one_player(site, dialect, video, text, played):
    built = site(FILES | {"a.md": page(text, video=video, markdown=dialect)}).build()
    assert built.html("/a/").xpath("//video[@controls]/@src | //audio[@controls]/@src") == played
    assert all(built.file(path).is_file() for path in played)
    entry, is_listed = built.entries["/a/"], video == WHOLE
    assert (entry.find("{*}video") is not None, "VideoObject" in built.text("/a/")) == (is_listed, is_listed)
    assert entry.find("{*}image") is None
    assert ("left out of the sitemap" in built.said) == (video not in ("", WHOLE))


def test_a_list_of_videos_in_the_front_matter_gets_a_warning_that_says_why(site):
    assert "may name only one" in site({"a.md": "---\nvideo: [a.mp4, b.mp4]\n---\n"}).build().said
