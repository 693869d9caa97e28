"""Whatever runs in a folder, and in whatever order, a job loses no file or robots.txt rule that it did not write."""

import os
import random
import shutil
from contextlib import suppress
from functools import partial

import pytest
from html_folders import BASE, html, urlset
from protego import Protego
from sites import page, run, snapshot

SEEDS = range(int(os.environ.get("SEEDS", 40)))
SHOP = f"<sitemapindex><sitemap><loc>{BASE}/shop/products.xml</loc></sitemap></sitemapindex>"
OWNERS_FILES = [
    {"app/index.html": html("App")},
    {"404/index.html": html("Lost")},
    {"sitemap-guide/index.html": html("How sitemaps work")},
    {"sitemap-notes.xml": "<notes>Keep these.</notes>"},
    {"sitemap-shop.xml": SHOP, "shop/products.xml": urlset("/", "/shop/?item=1", "/?item=2", "/shop/item.php")},
    {"sitemap-articles.xml": urlset("/forum/1", "/forum/2")},
    {"sitemap-news.xml": urlset("/", "/gen/0.html")},  # which the settings name in extra
    {"map/atlas.html": html("Atlas")},
    {"map/s0/index.html": html("Our shops")},
    {"CNAME": "example.org"},
]
JOBS = [("build",), ("build", "--maps-only"), ("map",)]


class Killed(BaseException):
    pass


class History:
    """Who last wrote each file of one output folder, and the paths that the owner's rules close."""

    def __init__(self, folder, rng, monkeypatch):
        self.folder, self.out, self.rng, self.monkeypatch = folder, folder.out, rng, monkeypatch
        self.writers, self.closed = {}, []
        self.out.mkdir()

    def put(self, files, writer):
        for name, text in files.items():
            (self.out / name).parent.mkdir(parents=True, exist_ok=True)
            (self.out / name).write_bytes(text if isinstance(text, bytes) else text.encode())
            self.writers[(self.out / name).resolve().relative_to(self.out).as_posix()] = writer

    def generate(self):
        pages = {f"gen/{number}.html": html(f"Made {number}") for number in range(self.rng.randint(1, 14))}
        self.put(pages | {"index.html": html("Home", links=pages)}, "owner")
        if self.rng.random() < 0.7:
            self.put({"sitemap.xml": urlset("/", *(f"/{name}" for name in pages))}, "generator")

    def add_a_file(self):
        self.put(self.rng.choice(OWNERS_FILES), "owner")

    def link_the_map_elsewhere(self):
        if not os.path.lexists(self.out / "map"):
            self.put({"atlas/index.html": html("Our shops")}, "owner")
            (self.out / "map").symlink_to("atlas")

    def type_a_rule(self):
        file, path = self.out / "robots.txt", f"/closed-{len(self.closed)}/"
        lines = file.read_bytes().splitlines() if file.exists() else []
        if not any(line.startswith(b"User-agent") for line in lines):
            lines.insert(0, b"# caf\xe9\nUser-agent: *")
        first = next(at for at, line in enumerate(lines) if b"User-agent" in line)
        lines.insert(self.rng.randint(first + 1, len(lines)), f"Disallow: {path}".encode())
        end = self.rng.choice((b"\n", b"\r\n"))
        file.write_bytes(end.join(lines) + end)
        self.closed.append(path)

    def minify(self):
        for name in self.writers:
            if name.endswith((".html", ".css")) and (self.out / name).exists():
                (self.out / name).write_bytes((self.out / name).read_bytes().replace(b"\n", b" ") + b" ")

    def edit_a_source(self):
        name = f"s{self.rng.randrange(2)}/p{self.rng.randrange(12)}.md"
        self.folder.write({name: page(f"# Page {self.rng.random()}", draft=self.rng.random() < 0.4)})

    def lose_the_record(self):
        shutil.rmtree(self.out / ".twinmap-build", ignore_errors=True)

    def run_a_job(self):
        job, force = self.rng.choice(JOBS), self.rng.random() < 0.6
        places = (self.out, "--site", self.folder.root) if job[0] == "map" else (self.folder.root, "-o", self.out)
        before = self.files()
        self.had_pages = any(self.writers[name] == "owner" and name.startswith("gen/") for name in before)
        with self.monkeypatch.context() as patch, suppress(Killed):
            if self.rng.random() < 0.2:
                self.kill_soon(patch)
            run(job[0], *places, *job[1:], *["--force"] * force)
        after = self.files()
        for name in {name for name in before | after if before.get(name) != after.get(name)}:
            assert name not in before or self.may_replace(name, job, force), f"{job} lost {name}"
            self.writers[name] = "maps" if name.startswith(("map/", "sitemap")) else "pages"
        robots = (self.out / "robots.txt").read_bytes() if self.closed else b""
        rules = Protego.parse(robots.decode("latin-1"))
        assert not [path for path in self.closed if rules.can_fetch(BASE + path, "AnyBot")]
        assert b"\xef\xbf\xbd" not in robots

    def may_replace(self, name, job, force):
        writer = self.writers[name]
        if job == ("build",):  # --force replaces anything at one of the site's addresses
            is_address = name.startswith(("s0/", "s1/", "map/s", "sitemap-articles")) or name == "index.html"
            return writer in ("maps", "pages") or (force and (writer == "generator" or is_address))
        is_address = job[0] == "build" and not self.had_pages and name.startswith(("map/s", "sitemap-articles"))
        return writer == "maps" or (force and (writer == "generator" or is_address))

    def kill_soon(self, patch):
        steps = iter(range(self.rng.randint(0, 25)))

        def step(real, *arguments, **options):
            if next(steps, None) is None:
                raise Killed
            return real(*arguments, **options)

        for name in ("replace", "unlink"):
            patch.setattr(os, name, partial(step, getattr(os, name)))

    def files(self):
        return {
            name: data
            for name, data in snapshot(self.out).items()
            if name != "robots.txt" and not name.startswith(".twinmap-build")
        }


@pytest.mark.parametrize("seed", SEEDS)
def test_no_job_loses_a_file_or_a_rule_that_it_did_not_write(site, monkeypatch, seed):
    files = {f"s{number % 2}/p{number}.md": f"# Page {number}" for number in range(12)}
    files |= {"_index.md": "# Home\n\n![A picture](x.png)", "x.png": "picture"}
    folder = site(files, f'[map]\nlinks_per_page = 10\n[sitemap]\nextra = ["{BASE}/sitemap-news.xml"]')
    rng = random.Random(seed)
    history = History(folder, rng, monkeypatch)
    actions = {
        history.run_a_job: 10,
        history.generate: 2,
        history.add_a_file: 3,
        history.type_a_rule: 2,
        history.edit_a_source: 3,
        history.minify: 1,
        history.lose_the_record: 0.5,
        history.link_the_map_elsewhere: 0.3,
    }
    for action in rng.choices(list(actions), list(actions.values()), k=24):
        action()
