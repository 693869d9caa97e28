"""Secrecy, Withdrawal and One slip, for pages that another program built or serves."""

import posixpath
import random

import pytest
from html_folders import html
from secrets_in_html import HIDING_SOURCES, NOINDEX, AsFolder, ByServer, generated_html
from secrets_in_markdown import SEEDS, marked_words

pytestmark = [
    pytest.mark.parametrize("way_in", [AsFolder, ByServer]),
    pytest.mark.parametrize("seed", range(12 * SEEDS)),
]


def test_nothing_hidden_is_in_our_files_and_all_else_is(built_folder, server, seed, way_in):
    made = generated_html(random.Random(seed))
    site = way_in(built_folder({}), made, server)
    for _ in range(2):  # in a folder, the second run finds our sitemap in place of the generator's
        built = site.map()
        assert marked_words(site.published()) == {}
        assert {path for path in built.listed if not path.endswith(".pdf")} == made.public.keys() - {"/"}
        assert all(word in built.row(path) for path, word in made.public.items() if path != "/")


def test_a_withdrawn_page_leaves_no_trace(built_folder, server, seed, way_in):
    rng = random.Random(seed)
    made = generated_html(rng)
    made.files.pop("sitemap.xml", None)
    made.files["index.html"] = home = made.files["index.html"].partition("</main>")[0]
    # So many that they take map pages of their own, which must go too.
    below = [made.add_secret("old/gone/") for _ in range(12)]
    made.files["old/gone/index.html"] = html("secretq", links=[f"/{file}" for file in below])
    made.files["index.html"] += '<a href="/old/gone/">More</a>'
    site = way_in(built_folder({}), made, server)
    site.map()
    assert {posixpath.dirname(name) for name in marked_words(site.published())} >= {"", "map/search"}
    assert "feed.xml" in marked_words(site.published())

    if rng.random() < 0.5:  # a minifier
        for name, data in site.published().items():
            if name.endswith((".html", ".css")):
                (site.out / name).write_bytes(data.replace(b"\n", b" ") + b" ")
    ending, top = rng.choice(HIDING_SOURCES)
    ways = [
        {"index.html": home},
        {"index.html": home + '<div hidden><a href="/old/gone/">More</a></div>'},
        {"old/gone/index.html": made.files["old/gone/index.html"].replace("<main>", f"{NOINDEX[1]}<main>")},
        {"old/.htaccess": "Require valid-user"},
        {f"../content/old/gone{ending}": top.replace("TITLE", "secretq")},
        {"../twinmap.toml": made.files["../twinmap.toml"].replace("exclude = [", 'exclude = ["/old/", ')},
        {},
    ]
    if way := rng.choice(ways):
        site.folder.write(way)
        site.owners = {*site.owners, *way}
    else:
        (site.folder.out / "old/gone/index.html").unlink()
    assert site.map().listed >= made.public.keys() - {"/"}
    assert marked_words(site.published()) == {}


def test_a_slip_in_a_source_costs_at_most_its_own_page_and_publishes_nothing(built_folder, server, seed, way_in):
    rng = random.Random(seed)
    made = generated_html(rng)
    files = {path: f"../content/{path.strip('/').removesuffix('.html') or '_index'}.md" for path in made.public}
    made.files |= {files[path]: f"---\ntitle: {word}\ndate: 2020-01-04\n---\n" for path, word in made.public.items()}
    site = way_in(built_folder({}), made, server)
    for _ in range(4):
        name = rng.choice(["../content/_index.md", *(name for name in made.files if name.startswith("../content/"))])
        lines = made.files[name].split("\n")
        number = rng.choice([at for at, line in enumerate(lines) if "title" in line.lower() or "2020" in line] or [0])
        at = rng.randint(0, len(lines[number]))
        lines[number] = lines[number][:at] + rng.choice([": ", '"', "[", "\t", "x"]) + lines[number][at:]
        site.folder.write({name: "\n".join(lines)})
        built = site.map()
        assert marked_words(site.published()) == {}, lines
        assert built.listed >= {path for path in made.public if files[path] != name and path != "/"}, lines
        site.folder.write({name: made.files[name]})
