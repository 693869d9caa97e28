"""Makes small sites, and reads them as a visitor, a crawler or an editor would."""

import gzip
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin

from click.testing import CliRunner
from lxml import etree, html

from twinmap.commands.cli import main

TWINMAP = [sys.executable, "-m", "twinmap"]
PROJECT = Path(__file__).resolve().parent.parent


def run(*arguments):
    """Run the command in this process. The result has `exit_code` and `output`."""
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def page(text="", **header):
    """A page whose front matter has these keys, written as given."""
    return "---\n" + "".join(f"{key}: {value}\n" for key, value in header.items()) + f"---\n{text}"


def snapshot(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@dataclass
class Folder:
    root: Path
    out: Path
    base_url: str = "https://example.org"

    def write(self, files):
        """Names are from content/, so "../x" lies beside twinmap.toml."""
        for name, text in files.items():
            file = Path(os.path.normpath(self.root / "content" / name))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def build(self, *options):
        result = run("build", self.root, "-o", self.out, *options)
        assert result.exit_code == 0, result.output
        return Built(self.out, self.base_url, result.output)

    def refusal(self, *options):
        """What a build says as it fails."""
        result = run("build", self.root, "-o", self.out, *options)
        assert result.exit_code == 1, result.output
        return result.output

    def git(self, *arguments, day="2020-01-01"):
        when = f"{day}T12:00:00Z"
        who = ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
        env = os.environ | {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        done = subprocess.run(["git", *who, *arguments], cwd=self.root, env=env, check=True, capture_output=True)
        return done.stdout.decode().strip()

    def commit(self, day):
        if not any((folder / ".git").exists() for folder in (self.root, self.root.parent)):
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-qm", day, day=day)
        return self.git("rev-parse", "HEAD")


@dataclass
class Built:
    """A built folder. Paths are from the site's root, and not encoded."""

    out: Path
    base_url: str
    said: str = ""

    def path(self, url):
        return unquote(url.removeprefix(self.base_url))

    def file(self, path):
        return self.out / (path[1:] + "index.html" * path.endswith("/"))

    def text(self, path):
        return self.file(path).read_text("utf-8")

    def html(self, path):
        return html.document_fromstring(self.text(path))

    def holds(self, words):
        return any(words.encode() in data or words in name for name, data in snapshot(self.out).items())

    def xml(self, path):
        data = self.file(path).read_bytes()
        return etree.fromstring(gzip.decompress(data) if path.endswith(".gz") else data)

    @cached_property
    def sitemaps(self):
        """Each urlset's path, with its entries by path."""
        index = self.xml("/sitemap.xml")
        paths = [self.path(loc.text) for loc in index.iterfind("{*}sitemap/{*}loc")] or ["/sitemap.xml"]
        return {path: {self.path(url.findtext("{*}loc")): url for url in self.xml(path)} for path in paths}

    @cached_property
    def entries(self):
        return {path: entry for entries in self.sitemaps.values() for path, entry in entries.items()}

    @property
    def listed(self):
        """The sitemap's paths, apart from the home page and the map."""
        return {path for path in self.entries if path != "/" and not path.startswith("/map/")}

    def lastmod(self, path):
        return self.entries[path].findtext("{*}lastmod")

    def alternates(self, path):
        return {a.get("hreflang"): self.path(a.get("href")) for a in self.entries[path].iterfind("{*}link")}

    def links(self, path):
        """The counted links in a page's <main>, as the path that each leads to and its element."""
        found = self.html(path).xpath("//main//a[@href][not(@hreflang)][not(starts-with(@href, '#'))]")
        return [(self.path(urldefrag(urljoin(self.base_url + path, a.get("href"))).url), a) for a in found]

    def on_map(self, start="/map/"):
        """Each page that the map leads to, in reading order, with its link."""
        seen, pages = {start}, {}

        def walk(path):
            for to, link in self.links(path):
                if not to.startswith("/map/"):
                    pages[to] = link
                elif to not in seen:
                    seen.add(to)
                    walk(to)

        walk(start)
        return pages

    def label(self, path, start="/map/"):
        return " ".join(self.on_map(start)[path].text_content().split())

    def row(self, path, start="/map/"):
        """All the words in a page's item on the map."""
        return " ".join(
            self.on_map(start)[path].xpath("ancestor::*[self::li or self::section]")[-1].text_content().split()
        )

    def parent(self, path, start="/map/"):
        """The name of the branch that a page is listed under, or "" at the top of its map page."""
        names = self.on_map(start)[path].xpath("ancestor::li[2]/div/*[@class='name']/*[1]")
        return names[0].text_content().strip() if names else ""
