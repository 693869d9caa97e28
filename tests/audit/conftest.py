"""Runs the audit command on small files, folders and servers."""

import json

import pytest
from click.testing import CliRunner

from twinmap.commands.audit import audit as command

HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<{} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml"'
    ' xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"'
    ' xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"'
    ' xmlns:video="http://www.google.com/schemas/sitemap-video/1.1">\n'
)


class Xml:
    """Sitemaps with one entry to a line, starting on line 3. An entry is a URL, or markup."""

    def urlset(self, *entries, root="urlset", name="url"):
        lines = [entry if entry.startswith("<") else f"<{name}><loc>{entry}</loc></{name}>" for entry in entries]
        return HEAD.format(root) + "".join(f"{line}\n" for line in lines) + f"</{root}>\n"

    def index(self, *entries):
        return self.urlset(*entries, root="sitemapindex", name="sitemap")


class Outcome:
    def __init__(self, result):
        self.status = result.exit_code
        self.report = json.loads(result.stdout)
        self.problems = self.report["problems"]
        self.found = [(problem["kind"], problem["line"]) for problem in self.problems]
        self.kinds = [problem["kind"] for problem in self.problems]
        self.text = "\n".join(f"{problem['message']} {problem['hint']}" for problem in self.problems)
        self.checks = {check["name"]: check["status"] for check in self.report["checklist"]}
        self.counts = self.report["counts"]


@pytest.fixture
def xml():
    return Xml()


@pytest.fixture
def audit():
    def run(*arguments):
        return Outcome(CliRunner().invoke(command, [*map(str, arguments), "--format", "json"], catch_exceptions=False))

    return run


@pytest.fixture
def folder(tmp_path):
    def make(files, root="out"):
        for name, content in files.items():
            path = tmp_path / root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / root

    return make


@pytest.fixture
def site(folder, xml):
    """A folder of these files, with a sitemap of these paths and a robots.txt that names it."""

    def make(paths, files, base="https://example.org", name="out"):
        sitemap = xml.urlset(*(base + path for path in paths))
        return folder({"robots.txt": f"Sitemap: {base}/sitemap.xml\n", "sitemap.xml": sitemap} | files, name)

    return make


@pytest.fixture
def audit_file(audit, folder):
    return lambda content, *options: audit(folder({"sitemap.xml": content}) / "sitemap.xml", *options)
