import pytest

from twinmap.load.settings import load_settings
from twinmap.model.problems import Failure


def load(tmp_path, text):
    (tmp_path / "twinmap.toml").write_bytes(text.encode())
    return load_settings(tmp_path)


def test_settings_mean_the_same_however_they_were_saved(tmp_path):
    clean = load(
        tmp_path, 'base_url = "https://example.org"\nslugs = "ascii"\nlanguages = ["en"]\n[map]\nlinks_per_page = 20'
    )
    untidy = '\ufeffBase-URL = " HTTPS://Example.org:443/ "\r\nSlugs = "ASCII"\r\nlanguages = "en"\r\n'
    untidy += 'timezone = "utc"\r\n[Map]\r\nlinksPerPage = "20"'
    assert load(tmp_path, untidy) == clean


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("https://faß.example/", "https://xn--fa-hia.example"),
        ("https://example.org//учёба/", "https://example.org/%D1%83%D1%87%D1%91%D0%B1%D0%B0"),
        ("http://[::1]:8000/a%20b", "http://[::1]:8000/a%20b"),
    ],
)
def test_a_base_url_has_one_spelling(tmp_path, typed, tidy):
    assert load_settings(tmp_path, typed).base_url == tidy


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('base_uri = "x"', 'did you mean "base_url"'),
        ("links_per_page = 50", "under [map]"),
        ('base_url = "example.org"', "https://"),
        ('base_url = "https://example.org/?a"', "cannot hold"),
        ('timezone = "Asia/Toshkent"', "Asia/Tashkent"),
        ('markdown = "gfm"', "commonmark"),
        ("map.links_per_page = 3", "10"),
        ("sitemap.urls_per_file = 50001", "50000"),
        ('languages = ["en", "../x"]', "code"),
        ('map.path = "/../"', "within the site"),
        ('static = "."', "drafts"),
        ('templates = "nowhere"', "not there"),
        ("exclude = 3", "list"),
        ('exclude = ["!"]', ".gitignore"),
        ('exclude = ["[z-a]"]', ".gitignore"),
        ('content = "docs\\new"', "write /"),
        ('static = "a\\u0000b"', "control character"),
        ('map.path = "/robots.txt"', "folder"),
        ("slugs = “lower”", "straight quotes"),
    ],
)
def test_a_wrong_setting_is_named_with_its_line(tmp_path, text, words):
    with pytest.raises(Failure) as failure:
        load(tmp_path, f'title = "A"\n{text}\n')
    (problem,) = failure.value.problems
    assert (problem.file, problem.line) == ("twinmap.toml", 2)
    assert words in f"{problem.message} {problem.hint}"


def test_a_build_needs_a_base_url(site):
    assert "base_url" in site({"a.md": ""}, base_url="").refusal()


def test_the_map_may_live_elsewhere(site):
    built = site({"map.md": "# Maps of the world"}, '[map]\npath = "contents"').build()
    assert [path for path, _ in built.links("/contents/")] == ["/", "/map/"]
