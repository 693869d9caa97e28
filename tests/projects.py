"""Small projects for real generators, each with the command that builds it and the pages that it makes public."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from sites import Built, Folder, page, run

BASE = "https://example.org"
PATH = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))


def text(title):
    return f"# {title}\n\nAll that a reader should know of {title.lower()}, in a few words.\n"


def rst(title, more=""):
    return f"{title}\n{'=' * len(title)}\n\nAll that a reader should know of {title.lower()}, in a few words.\n\n{more}"


def post(title, **header):
    return page(text(title).partition("\n\n")[2], title=title, **header)


@dataclass
class Project:
    command: str
    out: str
    files: dict
    public: set
    optional: set = field(default_factory=set)  # lists that the generator adds, which may be listed or not

    def write(self, root, files=None):
        folder = Folder(root, root / self.out)
        return folder.write({f"../{name}": words for name, words in (self.files | (files or {})).items()})

    def generate(self, root):
        name, *arguments = self.command.split()
        program = shutil.which(name, path=PATH) or pytest.skip(f"{name} is not installed")
        modules = Path(program).parent.parent
        if modules.name == "node_modules" and not (root / modules.name).exists():
            (root / modules.name).symlink_to(modules)
        env = os.environ | {"DOCUSAURUS_NO_PERSISTENT_CACHE": "true"}  # projects share one node_modules
        done = subprocess.run([program, *arguments], cwd=root, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def publish(self, root, base_url=BASE):
        self.generate(root)
        result = run("map", root / self.out, "--site", root, "--force", "--base-url", base_url)
        assert result.exit_code == 0, result.output
        return Built(root / self.out, base_url, result.output)


HUGO_LAYOUT = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{{ .Title }} | {{ site.Title }}</title>
<link rel="canonical" href="{{ .Permalink }}">{{ partial "opengraph.html" . }}
<main><h1>{{ .Title }}</h1>{{ .Content }}
{{ range .Pages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}</main>
<footer>Built at {{ now.UnixNano }}</footer>"""
MKDOCS_NAV = "nav: [index.md, {Guide: [guide/zebra.md, guide/apple.md]}, about.md]\n"
MATERIAL = f"site_name: Acme\nsite_url: {BASE}/\ndraft_docs: secret.md\n"
JEKYLL_LAYOUT = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{{ page.title }} | Acme</title>
<nav><a href="/about/">About</a></nav><main><h1>{{ page.title }}</h1>{{ content }}</main>"""

PROJECTS = {
    "hugo": Project(
        "hugo",
        "public",
        {
            "hugo.toml": f'baseURL = "{BASE}/"\ntitle = "Acme"\n[permalinks]\nposts = "/:year/:slug/"',
            "layouts/all.html": HUGO_LAYOUT,
            "content/_index.md": post("Welcome"),
            "content/about.md": post("About", priority="high", aliases="[/who/]", date="2019-01-01"),
            "content/posts/first.md": post("Early days", date="2019-01-02", tags="[news]"),
            "content/posts/second.md": post("Later days", date="2019-03-04", slug="later"),
            "content/posts/secret.md": post("SECRET", draft=True),
        },
        {"/about/", "/posts/", "/2019/early-days/", "/2019/later/"},
        {"/tags/", "/tags/news/", "/categories/"},
    ),
    "material": Project(
        "mkdocs build",
        "site",
        {
            "mkdocs.yml": MATERIAL + "theme: {name: material, font: false}\n" + MKDOCS_NAV,
            "docs/index.md": text("Welcome"),
            "docs/about.md": text("About"),
            "docs/guide/zebra.md": text("Zebra"),
            "docs/guide/apple.md": text("Apple"),
            "docs/unlinked.md": text("Unlinked"),
            "docs/secret.md": text("SECRET"),
        },
        {"/about/", "/guide/zebra/", "/guide/apple/", "/unlinked/"},
    ),
    "sphinx": Project(
        "sphinx-build -q source html",
        "html",
        {
            "source/conf.py": 'project = "Acme"',
            "source/index.rst": rst("Welcome", ".. toctree::\n\n   guide\n   about\n"),
            "source/about.rst": rst("About"),
            "source/guide.rst": rst("Guide", ".. toctree::\n\n   zebra\n   apple\n"),
            "source/zebra.rst": rst("Zebra"),
            "source/apple.rst": rst("Apple"),
            "source/secret.rst": ":orphan:\n\n" + rst("SECRET"),
        },
        {"/about.html", "/guide.html", "/zebra.html", "/apple.html"},
    ),
    "pelican": Project(
        "pelican content -q",
        "output",
        {
            "pelicanconf.py": f'SITENAME = "Acme"\nSITEURL = "{BASE}"\nTIMEZONE = "UTC"\nDEFAULT_PAGINATION = 1',
            "content/pages/about.md": "Title: About\n\nAll that a reader should know of about, in a few words.",
            "content/first.md": "Title: Early days\nDate: 2019-01-02\nAuthor: Staff\n\nThe first of the posts is here.",
            "content/second.md": "Title: Later days\nDate: 2019-03-04\n\nThe second of the posts is here.",
            "content/secret.md": "Title: SECRET\nDate: 2019-05-06\nStatus: draft\n\nNot yet.",
        },
        {"/pages/about.html", "/early-days.html", "/later-days.html", "/category/misc.html", "/author/staff.html"},
        {"/category/misc2.html", "/tags.html", "/categories.html", "/authors.html", "/archives.html"},
    ),
    "jekyll": Project(
        "jekyll build -q",
        "_site",
        {
            "_config.yml": "title: Acme\ndefaults: [{scope: {path: ''}, values: {layout: default}}]",
            "_layouts/default.html": JEKYLL_LAYOUT,
            "index.md": page(
                '{% for p in site.posts %}<a href="{{ p.url }}">{{ p.title }}</a>{% endfor %}', title="Hi"
            ),
            "about.md": post("About", permalink="/about/"),
            "_posts/2019-01-02-first.md": post("Early days"),
            "_posts/2019-03-04-second.md": post("Later days"),
            "_drafts/secret.md": post("SECRET"),
        },
        {"/about/", "/2019/01/02/first.html", "/2019/03/04/second.html"},
    ),
    "eleventy": Project(
        "eleventy --quiet",
        "_site",
        {
            "_includes/base.liquid": JEKYLL_LAYOUT.replace("page.", ""),
            "index.md": page("[A post](/blog/hi/) and [a draft](/secret/)", title="Hi", layout="base"),
            "about.md": post("About", layout="base"),
            "posts/first.md": post("Early days", layout="base", permalink="/blog/hi/"),
            "secret.md": post("SECRET", layout="base", draft="true"),
        },
        {"/about/", "/blog/hi/"},
    ),
    "vitepress": Project(
        "vitepress build",
        ".vitepress/dist",
        {
            ".vitepress/config.mjs": """export default {title: "Acme", cleanUrls: true, themeConfig: {sidebar: [
                {text: "Guide", items: [{text: "Zebra", link: "/zebra"}, {text: "Apple", link: "/apple"}]},
                {text: "About", link: "/about"}]}, sitemap: {hostname: "https://example.org"}}""",
            "index.md": text("Welcome"),
            "about.md": text("About"),
            "zebra.md": text("Zebra"),
            "apple.md": text("Apple"),
            "secret.md": page(text("SECRET"), draft="true"),
        },
        {"/about", "/zebra", "/apple"},
    ),
    "docusaurus": Project(
        "docusaurus build",
        "build",
        {
            "package.json": "{}",
            "docusaurus.config.js": f"""module.exports = {{title: "Acme", url: "{BASE}", baseUrl: "/",
                presets: [["classic", {{docs: {{routeBasePath: "/"}}, blog: false}}]]}}""",
            "docs/index.md": page(text("Welcome"), sidebar_position=1),
            "docs/01-guide/01-zebra.md": text("Zebra"),
            "docs/01-guide/02-apple.mdx": text("Apple"),
            "docs/about.md": text("About"),
            "docs/secret.md": page(text("SECRET"), unlisted="true"),
        },
        {"/about", "/guide/zebra", "/guide/apple"},
    ),
}
