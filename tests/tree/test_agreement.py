"""On random trees with languages, drafts and odd names, no command raises, and all of them agree."""

import json
import random
from urllib.parse import quote, urldefrag, urljoin

import pytest
from sites import Built, page, run

from twinmap import create_app

FOLDERS = (
    "",
    "",
    "a/",
    "ru/",
    "de/",
    "en/de/",
    "a/ru/",
    "ru/de/",
    "É x/",
    "a/b/",
    "404/",
    "x.html/",
    "sitemaps/",
    "de-2/",
)
NAMES = ("_index", "index", "p", "q", "ru", "de", "404", "b", "C#", "100%", "что", "search.json", "a b")
HEADERS = (
    *[{}] * 6,
    {"draft": True},
    {"noindex": True},
    {"noindex": True},
    {"sitemap": False},
    {"kind": "textbook"},
    {"date": "2999-01-01"},
    {"headless": True},
    {"translation_key": "k"},
    {"aliases": "[/old/]"},
    {"slug": "de"},
)
SETTINGS = ("", 'url_style = "html"', 'slugs = "ascii"', "first_language_at_root = false", 'language_from = ["suffix"]')


def random_files(rng):
    files = {}
    for _ in range(rng.randint(1, 14)):
        name = rng.choice(FOLDERS) + rng.choice(NAMES) + rng.choice(("", "", ".ru", ".de"))
        files[f"{name}.md"] = page("Some text.", **rng.choice(HEADERS))
    if rng.random() < 0.4:  # enough for a section to get a map page of its own
        files |= {f"{folder}n{n}.md": "" for folder in rng.sample(FOLDERS, 2) for n in range(12)}
    return files


@pytest.mark.parametrize("seed", range(150))
def test_every_address_that_is_named_resolves_and_the_commands_agree(site, seed):
    rng = random.Random(seed)
    settings = f'languages = ["en", "ru", "de"]\n{rng.choice(SETTINGS)}\n[map]\nlinks_per_page = 10'
    folder = site(random_files(rng), f'{settings}\n[indexnow]\nkey = "12345678"')
    build, check = run("build", folder.root, "-o", folder.out), run("check", folder.root, "--format", "json")
    submit = run("submit", folder.root, "--dry-run")
    assert build.exit_code == check.exit_code == submit.exit_code, (build.output, json.loads(check.output))
    if build.exit_code:
        return
    built = Built(folder.out, folder.base_url)
    listed = set(built.entries) if built.file("/sitemap.xml").exists() else set()
    assert {built.path(line.split()[1]) for line in submit.output.splitlines()[:-1]} == listed
    web = create_app(folder.root, follow=False).test_client()
    for file in folder.out.rglob("*.html"):
        path = "/" + file.relative_to(folder.out).as_posix() if file.is_file() else "/map/"
        links = built.html(path).xpath("//a/@href | //link/@href")
        for link in {urldefrag(urljoin(built.base_url + quote(path), link)).url.partition("?")[0] for link in links}:
            assert built.file(built.path(link)).is_file(), (path, link)
    for path in listed:
        assert web.get(quote(path)).data == built.file(path).read_bytes()
    on_maps = {path for start in listed if start.startswith("/map/") for path in built.on_map(start)}
    assert {path for path in listed if not path.startswith("/map/")} <= on_maps
    for path in rng.sample(sorted(on_maps), min(2, len(on_maps))):
        said = run("explain", quote(path), "--site", folder.root).output
        assert ("in sitemap   yes" in said) == (path in listed), said
