"""Any finder: a word that only one listed page holds finds that page first, after any sequence of edits."""

import random
from urllib.parse import unquote, urldefrag

import pytest
from indexes import in_small_files
from secrets_in_markdown import SEEDS
from sites import page, run

from .queries import answers

ALPHABETS = ["bcdfgklmnprtvz", "bcdfgklmnprtvzéü", "бвгджзклмнпрт", "βγδζθκλμ", "光折射定律波长镜像焦点"]
COMMON = ["the", "light", "of", "a", "lens", "bends", "and", "each", "wave", "has", "its", "length", "in", "water"]
# Where a page may hold its word: in Markdown, and in HTML.
PLACES = [
    ("{words}.", "<p>{words}.</p>"),
    ("## {words}", '<h2 id="part">{words}</h2>'),
    ("- one\n- ({word})", "<ul><li>one<li>({word})</ul>"),
    ("| a | b |\n|---|---|\n| c | {word} |", "<table><tr><td>c<td>{word}<td>d</table>"),
    ("```python\ncall({word})\n```", "<pre><code><span>call</span>(<span>{word}</span>)</code></pre>"),
    ("> “*{word}*”, it says", "<blockquote>“<em>{word}</em>”, it says</blockquote>"),
    ("Text.[^1]\n\n[^1]: {words}", "<dl><dt>term<dd>{word}</dl>"),
    ("[{word}](https://example.com/) and more", '<p>See <a href="https://example.com/">{word}</a> and more.</p>'),
]


class Pages:
    """A site's pages by name, each with its own word. Other pages' titles hold that word's forms and its slips."""

    def __init__(self, rng):
        self.rng, self.pages, self.used = rng, {}, [""]
        for _ in range(30):
            self.add()

    def new_word(self):
        letters = self.rng.choice(ALPHABETS)
        self.used.append("".join(self.rng.choices(letters, k=self.rng.randint(6, 10))))
        return self.used[-1]

    def add(self, word=None):
        rng, other = self.rng, self.rng.choice(self.used)
        lookalike = rng.choice([f"{other}s", f"{other}ing", other[1:], f"x{other}"]) if other.isascii() else ""
        name = f"{rng.choice('abc')}/{rng.randrange(10**6)}"
        self.pages[name] = (word or self.new_word(), rng.choice(PLACES), f"Page {lookalike}", rng.randint(0, 60))

    def edit(self):
        """Gives the word that is gone, if one is."""
        word, *_ = self.pages.pop(self.rng.choice(sorted(self.pages)))
        way = self.rng.choice(["delete", "move", "replace", "add"])
        if way in ("move", "add"):
            self.add(word)
        if way in ("replace", "add"):
            self.add()
        return word if way in ("delete", "replace") else None

    def texts(self, kind):
        for name, (word, places, title, length) in self.pages.items():
            filler = " ".join(random.Random(name).choices(COMMON, k=length + 5))
            yield name, title, filler, places[kind].format(word=word, words=f"{filler[:20]} {word.title()} then")


def publish_markdown(pages, folder):
    for file in folder.root.glob("content/*/*.md"):
        if f"{file.parent.name}/{file.stem}" not in pages.pages:
            file.unlink()
    folder.write({f"{name}.md": page(f"{text}.\n\n{own}\n", title=title) for name, title, text, own in pages.texts(0)})
    folder.build()
    return {word: f"/{name}/" for name, (word, *_) in pages.pages.items()}


def publish_html(pages, folder):
    for file in folder.out.glob("[abc]/*.html"):
        file.unlink()
    files = {f"{name}.html": f"<h1>{title}</h1><p>{text}.</p>{own}" for name, title, text, own in pages.texts(1)}
    files["index.html"] = "<h1>Home</h1>" + "".join(f'<a href="{name}">page</a> ' for name in files)
    for name, body in files.items():
        (folder.out / name).parent.mkdir(parents=True, exist_ok=True)
        (folder.out / name).write_text(f'<!doctype html><meta charset="utf-8"><main>{body}</main>', "utf-8")
    done = run("map", folder.out, "--site", folder.root, "--base-url", folder.base_url)
    assert done.exit_code == 0, done.output
    return {word: f"/{name}.html" for name, (word, *_) in pages.pages.items()}


@pytest.mark.parametrize("publish", [publish_markdown, publish_html])
@pytest.mark.parametrize("seed", range(4 * SEEDS))
def test_a_word_that_only_one_page_holds_finds_it_first(site, open_folder, monkeypatch, publish, seed):
    if seed % 2:
        in_small_files(monkeypatch)
    pages, folder, gone = Pages(random.Random(seed)), site({"_index.md": "# Home"}), set()
    for _ in range(4):
        meant = publish(pages, folder)
        found = answers(open_folder(folder.out, "/map/"), meant)
        assert {word: [unquote(urldefrag(href).url) for href in found[word][:1]] for word in meant} == {
            word: [path] for word, path in meant.items()
        }
        index = b"".join(file.read_bytes() for file in folder.out.glob("map/search/*")).decode().lower()
        assert [word for word in gone if f'"{word}"' in index or f" {word} " in index] == []
        gone |= {pages.edit() for _ in range(pages.rng.randint(1, 6))} - {None}
