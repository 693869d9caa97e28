"""Generates sites of HTML in which all that is hidden holds a marked word, and maps them as a folder or by a server."""

import gzip
import json
import posixpath
from dataclasses import dataclass, field
from functools import partial
from urllib import parse

from html_folders import BASE, html, urlset
from sites import Built, run, snapshot

SETTINGS = 'exclude = ["excluded-*"]\nllms_txt = true\nfeed = true\nlist_pdfs = true\n[map]\nlinks_per_page = 10\n'
DATED = '<meta property="article:published_time" content="2020-01-03">'  # so that the feed would take the page
NOINDEX = [
    '<meta name="robots" content="noindex">',
    '<META NAME="ROBOTS" CONTENT="NONE">',
    '<meta name="bingbot" content="noindex">',
    '<meta name="googlebot" content="max-snippet: 20, noindex">',
]
HARMLESS = [
    "",
    '<meta name="robots" content="max-image-preview: none">',
    '<meta name="otherbot" content="noindex">',
    '<meta name="refresh" content="0; url=/">',
    '<meta http-equiv="refresh" content="300">',
    '<body><link rel="canonical" href="/">',
]
# The ending of a source file, and its top.
HIDING_SOURCES = [
    (".md", "---\ntitle: TITLE\ndraft: true\n---\n"),
    (".md", "---\ntitle: TITLE\ndarft: true\n---\n"),
    (".md", "---\ntitle: TITLE\ndate: 2999-01-01\n---\n"),
    (".md", "---\ntitle: TITLE: a primer\nexpiryDate: 2001-01-01\n---\n"),
    (".markdown", '+++\ntitle = "TITLE"\npublishDate = 2999-01-01\n+++\n'),
    (".mdx", "---\ntitle: TITLE\nstatus: draft\n---\n"),
    (".html", "---\ntitle: TITLE\npublished: false\n---\n"),
    (".adoc", "---\ntitle: TITLE\ndraft: true\n---\n"),
    (".org", "#+title: TITLE\n#+DRAFT: true\n"),
    (".rst", "TITLE\n==========\n\n:status: draft\n"),
]
HIDDEN_PARTS = [
    "<div hidden>PART</div>",
    '<section style="color: red; DISPLAY : none !important">PART</section>',
    '<div class="note d-none">PART</div>',
    '<style>.key { display: none }</style><div class="key">PART</div>',
    "<template>PART</template>",
    "<!-- PART -->",
]
quote = partial(parse.quote, safe="/:+")
NAMES = ["plain", "Mixed-Case", "two words", "café", "урок", "a+b", "a&b", "100%", "v1.2"]


@dataclass
class GeneratedHtml:
    """`files` are from the built folder, so "../x" lies in the site's."""

    rng: object
    files: dict = field(default_factory=dict)
    public: dict = field(default_factory=dict)  # each address, with a word of its description
    noindex_by_header: list = field(default_factory=list)
    count: int = 0

    def word(self, stem="secret"):
        self.count += 1
        return f"{stem}{self.count}q"

    def href(self, source, file):
        """Any of the ways to spell a link from one file to another."""
        short = file.removesuffix("index.html")
        relative = posixpath.relpath(f"/{file}", f"/{posixpath.dirname(source)}")
        path = self.rng.choice([f"/{file}", f"/{short}", f"/{short}".rstrip("/") or "/", f"{BASE}/{short}", relative])
        spelled = quote(path) if self.rng.random() < 0.5 else path.replace("%", "%25").replace("&", "%26")
        return spelled + self.rng.choice(["", "", "#part"])

    def file_for(self, folder, name):
        return folder + name + self.rng.choice([".html", "/index.html"])

    def media(self, stem):
        image, download = f"{self.word(stem)}.png", f"{self.word(stem)}.pdf"
        self.files |= {image: "A picture", download: "A document"}
        return f'<img src="/{image}" alt=""><a href="/{download}">A file</a>'

    def secret_page(self, file, head="", *, leads_on=False):
        """Gives its title."""
        title, links = self.word(), [self.href(file, self.add_secret(""))] if leads_on else []
        body = f'<h2 id="{self.word()}">{self.word()}</h2>{self.media("secret")}'
        self.files[file] = html(title, body, DATED + head, links=links)
        return title

    def add_secret(self, folder):
        """A page that says nothing against being listed."""
        self.secret_page(file := self.file_for(folder, self.word()))
        return file

    def add_hidden(self, folder):
        """Gives the file of a page that a public one may link to."""
        way = self.rng.choice(["meta", "copy", "header", "password", "form", "excluded", "source", "source", "section"])
        name = "excluded-" * (way == "excluded") + self.word()
        file = self.file_for(f"{folder}{self.word()}/" if way in ("password", "section") else folder, name)
        original = self.rng.choice(["/", f"{BASE.replace('https', 'http')}/{file}", f"https://example.com/{file}"])
        head = {"meta": self.rng.choice(NOINDEX), "copy": f'<link rel="canonical" href="{original}">'}.get(way, "")
        title = self.secret_page(file, head, leads_on=way not in ("meta", "copy", "header", "form"))
        stem = file.removesuffix(".html").removesuffix("/index")
        if way == "header":
            self.noindex_by_header.append(file)
        elif way == "password":
            self.files[f"{posixpath.dirname(stem)}/.htaccess"] = "AuthType Basic\nRequire valid-user\n"
        elif way == "form":
            self.files[file] = html(title, '<form method="post"><input type="password" name="key"></form>')
        elif way == "source":
            ending, top = self.rng.choice(HIDING_SOURCES)
            self.files[f"../content/{stem}{ending}"] = top.replace("TITLE", title)
        elif way == "section":
            self.files[f"../content/{posixpath.dirname(stem)}/_index.md"] = "---\ndraft: true\n---\n"
            self.files[f"../content/{stem}.md"] = f"# {title}"
        return file

    def hiding_markup(self, file):
        """Some of a public page's main text, by which nothing may get out."""
        way = self.rng.choice(["part", "part", "link", "link", "nofollow"])
        if way == "link":
            return f'<a href="{self.href(file, self.add_hidden(self.rng.choice(["", "a/"])))}">More</a>'
        target = self.href(file, self.add_secret(""))
        if way == "nofollow":
            return f'<a rel="noopener NOFOLLOW" href="{target}">More</a>'
        part = (
            f'<h1>{self.word()}</h1><h2 id="x">{self.word()}</h2><p>This is all about {self.word()}, and no more.</p>'
        )
        return self.rng.choice(HIDDEN_PARTS).replace("PART", f'{part}{self.media("secret")}<a href="{target}">More</a>')

    def add_public(self, file, parent, depth):
        word, folder = self.word("open"), file.removesuffix(".html").removesuffix("index").rstrip("/")
        names = [f"{self.rng.choice(NAMES)}{self.word('-')}" for _ in range(self.rng.randint(1, 5) if depth else 0)]
        children = [self.file_for(f"{folder}/".lstrip("/") if self.rng.random() < 0.8 else "", name) for name in names]
        before = "".join(self.hiding_markup(file) for _ in range(self.rng.randint(0, 2)))
        head = self.declarations(file, parent) + self.rng.choice(HARMLESS)
        links = [self.href(file, child) for child in children]
        if not children and self.rng.random() < 0.2:
            head, links = '<meta name="robots" content="nofollow">', [self.href(file, self.add_secret(""))]
            before = ""
        text = html(word, self.media("open"), head, links=links)
        for link in () if children else links:  # a link's label is the public page's own text
            text = text.replace(f">{link}</a>", ">More</a>")
        self.files[file] = text.replace("<main>", f"<main>{before}")
        self.public[f"/{file}".removesuffix("index.html")] = word
        for child in children:
            self.add_public(child, file, depth - 1 if self.rng.random() < 0.6 else 0)

    def declarations(self, file, parent):
        crumb = {"@type": "ListItem", "position": 1, "item": f"{BASE}/{quote(parent)}"}
        crumbs = json.dumps({"@type": "BreadcrumbList", "itemListElement": [crumb]})
        own = self.rng.choice([BASE, BASE, "", BASE.upper(), f"{BASE}:443"])
        tags = [
            f'<link rel="canonical" href="{own}/{quote(file.removesuffix("index.html"))}">',
            f'<meta property="article:published_time" content="20{self.rng.randint(10, 24)}-03-04">',
            f'<link rel="up" href="{self.href(file, parent)}">',
            f'<script type="application/ld+json">{crumbs}</script>',
        ]
        return "".join(tag for tag in tags if self.rng.random() < 0.3)


def generated_html(rng):
    made = GeneratedHtml(rng, {"../twinmap.toml": SETTINGS})
    made.add_public("index.html", "index.html", 3)
    if rng.random() < 0.5:  # a generator's sitemap, which is current, and omits one linked page on purpose
        made.files["sitemap.xml"] = urlset(*map(quote, made.public))
        made.files["index.html"] += f'<a href="/{made.add_secret("")}">More</a>'
    paths = [f"/{file}".removesuffix("index.html") for file in made.noindex_by_header]
    made.files["_headers"] = "".join(f"{path}\n  X-Robots-Tag: noindex\n" for path in paths)
    return made


class AsFolder:
    """Maps a site where it lies."""

    def __init__(self, folder, made, server):
        self.folder, self.out, self.owners = folder.write(made.files), folder.out, set(made.files) - {"sitemap.xml"}

    def run(self):
        return self.folder.run("--force")

    def map(self):
        result = self.run()
        assert result.exit_code == 0, result.output
        return Built(self.out, BASE, result.output)

    def published(self):
        """Each file of ours, with its bytes."""
        files = {name: data for name, data in snapshot(self.out).items() if name not in self.owners}
        return {name: gzip.decompress(data) if name.endswith(".gz") else data for name, data in files.items()}


class ByServer(AsFolder):
    """Maps a site at a staging server's address."""

    def __init__(self, folder, made, server):
        self.folder, self.out, self.owners = folder.write(made.files), folder.root.parent / "maps", ()
        self.server = server.host(folder.out)
        for file in made.noindex_by_header:
            for path in (file, file.removesuffix("index.html")):
                server.routes[f"/{path}"] = 200, {"X-Robots-Tag": "noindex"}, made.files[file]

    def run(self):
        return run("map", self.server.url, "-o", self.out, "--site", self.folder.root, "--base-url", BASE, "--force")
