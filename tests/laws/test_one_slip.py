"""One slip: after one corrupted line in a page, every other page answers as before, and no hidden page appears."""

import random
import shutil
import string

import pytest
from secrets_in_markdown import SEEDS, marked_words, served_files
from sites import run, snapshot

from twinmap.web.application import application, open_site

PUBLIC = {
    "_index.md": ["title: Home", "date: 2020-01-04", "draft: false"],
    "a.md": ["title: A", "date: 2020-01-04", "status: new"],
    "b/_index.md": ["title: B", "order: 2"],
    "b/c.md": ["title: C", "published: true"],
}
HIDING = [
    *("draft: true", "published: false", "publish: false", "publishDate: 2999-01-01", "date: 2999-01-01"),
    *("expiryDate: 2001-01-01", "headless: true"),
]
# No program can tell that such a key was not meant.
OTHER_WORDS = {"craft", "drift", "graft", "kraft", "raft", "publisher", "heedless", "data", "dates"}
OTHER_WORDS |= {"fate", "gate", "late", "rate"}


def text_of(lines, body):
    return "\n".join(["---", *lines, "---", body])


def mistyped(word, rng, letters):
    at, letter = rng.randrange(len(word)), rng.choice(letters)
    start, rest = word[:at], word[at:]
    return rng.choice(
        [start + letter + rest, start + letter + rest[1:], start + rest[1:], start + rest[1::-1] + rest[2:]]
    )


def slip_in_public_page(rng):
    name = rng.choice(["_index.md", *PUBLIC])
    lines = list(PUBLIC[name])
    number = rng.randrange(len(lines))
    lines[number] = mistyped(lines[number], rng, "ex7 :-\"'[")
    if name == "_index.md" and rng.random() < 0.5:
        lines = [PUBLIC[name][0], f"date: {rng.choice(['2072-01-04', '4 Janury 2999', 'soon', '03/04/2999'])}"]
    return name, text_of(lines, "Words.")


def slip_in_hiding_line(rng, name, line):
    """Its key is mistyped, or it has slid out of the header."""
    key, _, value = line.partition(": ")
    if key in ("draft", "published", "publish", "headless") and rng.random() < 0.3:
        return name, text_of(["title: Secret"], rng.choice(["", "# Secret\n", "# Secret\n\n"]) + f"{line}\n\nSecret.")
    while (typed := mistyped(key, rng, string.ascii_lowercase)).lower() in OTHER_WORDS:
        pass
    return name, text_of(["title: Secret", f"{typed}: {value}"], "Secret.")


@pytest.mark.parametrize("seed", range(6 * SEEDS))
def test_a_slip_costs_at_most_its_own_page_and_publishes_nothing(client, clock, seed):
    rng = random.Random(seed)
    hiding = {"held.md": rng.choice(HIDING), "plans/_index.md": rng.choice(HIDING[:5])}
    files = {name: text_of(lines, "Words.") for name, lines in PUBLIC.items()}
    files |= {name: text_of(["title: Secret", line], "Secret.") for name, line in hiding.items()}
    files |= {"plans/step.md": "# Secret", "quoting.md": "# Quoting\n\n{{#include ../content/b/piece.txt}}"}
    running = client(files | {"b/piece.txt": "Words."}, 'syntax = ["mdbook"]')
    folder = running.folder
    others = {"/": "_index.md", "/a/": "a.md", "/b/": "b/_index.md", "/b/c/": "b/c.md", "/quoting/": "quoting.md"}
    addresses = [*others, "/held/", "/plans/", "/plans/step/", "/map/", "/sitemap.xml", "/sitemap-articles.xml"]

    def save(name, text):
        folder.write({name: text})
        for _ in range(2):  # the second time, any wait is over
            clock.ahead += 3
            running.refresh()
            running.application.extensions["twinmap"].live.do_pending_work(60)

    for _ in range(8):
        is_public = rng.random() < 0.5
        name, text = slip_in_public_page(rng) if is_public else slip_in_hiding_line(rng, *rng.choice([*hiding.items()]))
        save(name, text)
        restarted = application(open_site(str(folder.root), None, clock=clock), None).test_client()
        for web in (running, restarted):
            published = served_files(web, addresses)
            assert marked_words(published) == {}, text
            assert published.keys() >= {"/map/", "/sitemap.xml"}, text
            for address in (address for address, source in others.items() if source != name):
                # What a broken index file's section holds is included nowhere.
                words = b"Quoting" if (address, name) == ("/quoting/", "b/_index.md") else b"Words."
                assert words in published.get(address, b""), (address, text)
        shutil.rmtree(folder.out, ignore_errors=True)
        result = run("build", folder.root, "-o", folder.out)
        assert marked_words(snapshot(folder.out)) == {}, text
        assert result.exit_code == 0 or f"content/{name}" in result.output, text
        save(name, files[name])
