"""After any change, an incremental build and a running server give the same bytes as a build from nothing."""

import random
import shutil
from pathlib import Path
from urllib.parse import quote, urljoin

import pytest
from sites import Folder, page, run, snapshot

from twinmap.load import site as loading
from twinmap.web.application import application, open_site

SETTINGS = 'base_url = "https://example.org"\nlanguages = ["en", "ru"]\nstatic = "static"\ntemplates = "{templates}"\n'
SETTINGS += 'title = "{title}"\nsyntax = ["mdbook"]\n[map]\nlinks_per_page = 10\n[sitemap]\nurls_per_file = 20'
FOOTER = '{{% extends "twinmap/base.html" %}}{{% block footer %}}{}{{% endblock %}}'
FOLDERS = ("", "s/", "s/t/", "book/", "book/one/", "book/two/")
VIDEO = "{{file: 'https://media.example.org/a.mp4', thumbnail: 'https://media.example.org/a.jpg', duration: '{}'}}"
HEADERS = (
    *({},) * 4,
    {"draft": True},
    {"order": 1},
    {"date": "2020-02-02"},
    {"noindex": True},
    {"slug": "moved"},
    {"sitemap": False},
    {"aliases": "[/nowhere/]"},
    {"cascade": "{noindex: true}"},
    {"markdown": "python-markdown"},
    {"video": VIDEO.format("1:02")},
    {"video": VIDEO.format("3:04")},
)
LINKS = (
    "[a](/s/p1.md)",
    "[b](/book/one/p4/#more)",
    "[c](/nowhere/)",
    "[[Title 3]]",
    "[[p8]]",
    "![d](/s/i.png)",
    "[e](/s/f.pdf)",
    "[f](/own.txt)",
    "\n\n{{#include /s/part.txt}}\n\n",
    "\n\n{{#include part.txt}}\n\n",
)
FILES = ("s/i.png", "s/f.pdf", "s/part.txt", "part.txt", "../static/own.txt", "../static/favicon.svg")


class Editor:
    def __init__(self, folder, seed):
        self.folder, self.rng = folder, random.Random(seed)
        self.headers, self.links = {}, {}

    def pages(self):
        content = self.folder.root / "content"
        return sorted(file.relative_to(content).as_posix() for file in content.rglob("*.md"))

    def save(self, name):
        rng, header = self.rng, dict(self.headers.setdefault(name, {}))
        if name == "book/_index.md":
            header["kind"] = "textbook"
        if "slug" in header:
            header["slug"] += str(len(name)) + name.replace("/", "").replace(".", "")
        if rng.random() < 0.5:
            header["lastmod"] = f"2021-01-{rng.randint(1, 28):02}"
        title = f"# Title {rng.randint(1, 9)}\n\n" if rng.random() < 0.9 else ""
        prose = f"The words of version {rng.randint(1, 99)} are here.\n\n" if rng.random() < 0.8 else ""
        links = self.links.setdefault(name, rng.sample(LINKS, 2))
        self.folder.write(
            {name: page(f"{title}{prose}## {rng.choice(('More', 'Less'))}\n\n- {' '.join(links)}", **header)}
        )

    def act(self):
        """Gives the page's path if the change was only a save of that page."""
        rng, name = self.rng, self.rng.choice(self.pages())
        action = rng.choice(["edit"] * 8 + ["header", "header", "add", "rename", "delete", "file", "file", "settings"])
        content = self.folder.root / "content"
        if action in ("edit", "header"):
            if action == "header":
                self.headers[name] = rng.choice(HEADERS)
            self.save(name)
            return f"content/{name}"
        if action == "add":
            self.save(rng.choice(FOLDERS) + rng.choice(("_index.md", "new.md", "p1.ru.md", "_index.ru.md")))
        elif action == "rename":
            (content / name).replace(content / rng.choice(FOLDERS) / f"r{rng.randint(1, 10**6)}.md")
        elif action == "delete":
            (content / name).unlink()
        elif action == "file":
            file = rng.choice(FILES)
            (content / file).unlink(missing_ok=True)
            if rng.random() < 0.7:
                self.folder.write({file: f"<svg>Version {rng.random()}</svg>"})
        else:
            self.set_up(rng.choice(("", "", "theme")), rng.choice(("Notes", "")))
        return None

    def set_up(self, templates, title):
        settings = SETTINGS.format(templates=templates, title=title)
        self.folder.write({"../twinmap.toml": settings, "../theme/base.html": FOOTER.format(self.rng.random())})


def from_nothing(folder):
    copy = Folder(folder.root.with_name("copy"), folder.out.with_name("clean"))
    for old in (copy.root, copy.out):
        shutil.rmtree(old, ignore_errors=True)
    shutil.copytree(folder.root, copy.root, ignore=shutil.ignore_patterns("*.cache"))
    checked = run("check", copy.root, "--format", "json").output
    shutil.rmtree(copy.root / ".twinmap")
    shutil.copytree(folder.root, copy.root, ignore=shutil.ignore_patterns("*.cache"), dirs_exist_ok=True)
    return copy.build(), checked


def warnings_in(built):
    return built.said.partition("Built ")[0]


@pytest.fixture
def editor(site, monkeypatch, seed):
    # Files count as settled at once, or the caches would be passed over for all that a test has just written.
    monkeypatch.setattr("twinmap.disk.stamps.is_fresh", lambda stat, now: False)
    monkeypatch.setattr(loading, "WORTH_A_WORKER", 1)
    editor = Editor(site(dict.fromkeys(FILES, "First.")), seed)
    editor.set_up("", "Notes")
    for name in (*(f"{FOLDERS[n % 6]}p{n}.md" for n in range(30)), "_index.md", "book/_index.md", "s/p1.ru.md"):
        editor.save(name)
    return editor


@pytest.mark.parametrize("seed", range(4))
def test_each_step_ends_as_a_fresh_build_would(editor, clock, seed):
    folder = editor.folder
    folder.build()
    live = open_site(str(folder.root), None, report=lambda problems: None, clock=clock)
    web, quick = application(live, None).test_client(), 0
    for _ in range(25):
        saved = editor.act()
        if saved and live.take_edits([saved]):
            quick += 1
            if live.due < clock() + 1:  # the page's date follows in a moment
                live.refresh(())
        else:
            for _ in range(3):  # a change of settings or a new folder is held back for a while
                live.refresh()
                clock.ahead += 40
            clock.ahead = 0
        built, checked = folder.build(), run("check", folder.root, "--format", "json").output
        fresh, freshly_checked = from_nothing(folder)
        files = snapshot(fresh.out)
        assert snapshot(built.out) == files
        assert (warnings_in(built), checked) == (warnings_in(fresh), freshly_checked)
        for name, data in files.items():
            if not name.startswith((".twinmap", "404")):
                with web.get(quote(f"/{name.removesuffix('index.html')}")) as reply:
                    if reply.location:
                        assert f'url={urljoin("https://example.org", reply.location)}"'.encode() in data, name
                    else:
                        assert reply.data == data, name
    assert quick > 2


def cut_short(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def flip_a_bit(file):
    data = bytearray(file.read_bytes() or b"\0")
    data[len(data) // 2] ^= 1
    file.write_bytes(data)


@pytest.mark.parametrize("seed", [9])
@pytest.mark.parametrize("damage", [cut_short, flip_a_bit, Path.unlink])
def test_each_damaged_cache_costs_only_time(editor, damage):
    folder = editor.folder
    folder.build()
    caches = sorted((folder.root / ".twinmap").glob("*.cache"))
    assert {"scan", "edits", "build"} <= {file.stem for file in caches}
    for file in filter(Path.exists, caches):
        editor.save("s/p1.md")
        damage(file)
        assert snapshot(folder.build().out) == snapshot(from_nothing(folder)[0].out), file.name


@pytest.mark.parametrize("seed", [9])
def test_files_deleted_from_the_output_come_back(editor):
    folder = editor.folder
    whole = snapshot(folder.build().out)
    for name in ("s/p1/index.html", "map/index.html", "map/search.json", "sitemap.xml", "own.txt"):
        (folder.out / name).unlink()
    shutil.rmtree(folder.out / "book")
    assert snapshot(folder.build().out) == whole


@pytest.mark.parametrize("seed", [9])
def test_an_upgrade_renders_every_page_again(editor, monkeypatch):
    folder = editor.folder
    folder.build()
    monkeypatch.setattr("twinmap.outputs.pages.content_page", lambda *given: b"By a later version")
    assert (folder.build().out / "s/p1/index.html").read_bytes() != b"By a later version"
    monkeypatch.setattr("twinmap.disk.state.code_version", lambda: 0)
    assert (folder.build().out / "s/p1/index.html").read_bytes() == b"By a later version"
