"""Generates Markdown sites in which all that is hidden holds a marked word, and reads all that they publish."""

import gzip
import os
import re
from dataclasses import dataclass, field

from sites import page, snapshot

SEEDS = int(os.environ.get("TWINMAP_SEEDS", 1))  # multiplies the number of cases
MARKED = re.compile(rb"secret\w*", re.IGNORECASE)

HIDING_LINES = [
    *("draft: true", "published: false", "date: 2999-01-01", "publishDate: 2999-01-01"),
    *("darft: true", "drafts: yes", "publishd: false", "publishDat: 2999-01-01", "dtae: 2999-01-01"),
    *("status: draft", "State: Unpublished", "isDraft: true", "private: true", "visibility: private"),
]
LINES_THAT_HIDE_ONE_PAGE = ["expiryDate: 2001-01-01", "expiryDat: 2001-01-01", "headless: true", "headles: true"]
HARMLESS_LINES = ["craft: true", "drift: 4", "status: new", "date: 2020-01-02", "draft: false", "private: false"]
# Each holds WORDS, and FILES, which names an image and a download.
HIDDEN_PARTS = [
    "<div hidden>WORDS</div>",
    "<div hidden>\n\n## WORDS\n\nWORDS FILES\n\n</div>",
    '<div markdown="1" style="color: red; DISPLAY: none">\n\n# WORDS\n\nWORDS FILES\n\n</div>',
    '<section class="note d-none">\n<h2>WORDS</h2>\n<p>WORDS</p>\n</section>',
    '<p style="visibility:hidden">WORDS</p>',
    "<template><p>WORDS</p></template>",
    "<dialog>\n\n## WORDS\n\nWORDS FILES\n\n</dialog>",
    "The hill <span hidden>WORDS\n\n## WORDS\n\nFILES</span> is steep.",
    '<x-answer hidden>WORDS</x-answer> <iframe hidden src="https://example.com/" title="WORDS"></iframe>',
    '<details hidden markdown="1">\n<summary>WORDS</summary>\n\nFILES\n\n</details>',
    "!!! note\n    A note.\n\n    WORDS FILES\n    {: .hidden}",
    "<svg hidden><text>WORDS</text></svg>",
    "The river <span hidden>WORDS FILES</span> runs through the town, and then down to the sea.",
    "## Rivers <span hidden>WORDS</span>",
    "## WORDS {hidden}",
    "## WORDS {: .hidden}",
    "WORDS FILES\n{: .hidden}",
    '{: style="display: none"}\nWORDS FILES',
    "- WORDS\n- FILES\n{hidden}",
    "- A river\n- WORDS FILES\n  {hidden}\n- A lake",
    "> WORDS FILES\n{.hidden}",
    "| WORDS |\n|---|\n| FILES |\n{.hidden}",
    "```\nWORDS\n```\n{hidden}",
    "```text {.hidden}\nWORDS\n```",
    "The lake *WORDS*{hidden} lies above the town, and [WORDS]{.hidden} feeds the river all year.",
    '!!! note hidden "WORDS"\n    WORDS FILES\n\n    WORDS',
    "/// details | WORDS\n    attrs: {class: hidden}\n\nWORDS FILES\n\nWORDS\n///",
    '/// note\n    attrs:\n      style: "display: none"\n\nWORDS FILES\n///',
    "/// html | div.hidden\n\nWORDS\n\nWORDS FILES\n///",
    "::: {.hidden}\n## WORDS\n\nWORDS FILES\n:::",
    "The sea <span hidden>[^NOTE]</span> is salt.\n\n[^NOTE]: WORDS FILES",
    '<style>\n.key { display: none }\n</style>\n\n<div class="key" markdown="1">\n\n## WORDS\n\nFILES\n\n</div>',
    "<!-- WORDS FILES -->",
    "%%\nWORDS FILES\n%%",
]


@dataclass
class Generated:
    rng: object
    files: dict = field(default_factory=dict)
    public: dict = field(default_factory=dict)  # each address, with a word that it must show
    count: int = 0

    def word(self, stem="secret"):
        self.count += 1
        return f"{stem}{self.count}q"

    def linked_files(self, folder, stem="secret"):
        image, download = f"{self.word(stem)}.png", f"{self.word(stem)}.pdf"
        self.files |= {folder + image: image, folder + download: download}
        if stem != "secret":
            self.public |= {f"/{folder}{name}": name for name in (image, download)}
        return f"![A picture]({image}) [A file]({download})"

    def text(self, folder, stem="secret"):
        title, words, heading = (self.word(stem) for _ in range(3))
        return f"# {title}\n\nAll of {words}.\n\n## {heading}\n\n{self.linked_files(folder, stem)}\n"

    def hidden_part(self, folder):
        part = self.rng.choice(HIDDEN_PARTS).replace("NOTE", self.word("note"))
        part = part.replace("WORDS", f"All that there is to say of {self.word()} is said in this sentence.")
        return part.replace("FILES", self.linked_files(folder))

    def add_public(self, folder):
        name, word = self.word("page"), self.word("open")
        parts = [f"All that a reader should know of {word} is here, in a few words.", self.linked_files(folder, "open")]
        parts += [self.hidden_part(folder) for _ in range(self.rng.randint(0, 3))]
        for hidden in self.rng.sample([True, False], self.rng.randint(0, 2)):
            other = self.add_hidden(folder) if hidden else f"{self.word('piece')}.txt"
            if not hidden:
                self.files[folder + other] = self.linked_files(folder, "open")
            parts.append(f"{{{{#include {other}}}}}")
        self.rng.shuffle(parts)
        parts.insert(self.rng.randint(0, 1), "# A page")
        # A rule between two parts keeps one list or quote from running into the next.
        body = "\n\n***\n\n".join(parts)
        self.files[f"{folder}{name}.md"] = f"---\n{self.rng.choice(HARMLESS_LINES)}\n---\n{body}\n"
        self.public[f"/{folder}{name}/"] = word

    def add_hidden(self, folder):
        """Gives the name of a hidden page, from `folder`."""
        way, name = self.rng.choice(["line", "line", "section", "cascade", "name"]), self.word("held")
        if way == "line":
            line = self.rng.choice(HIDING_LINES + LINES_THAT_HIDE_ONE_PAGE)
            dated = "" if "date" in line.lower() or "dtae" in line else "date: 2020-01-03\n"  # for the feed
            self.files[f"{folder}{name}.md"] = f"---\n{dated}{line}\n---\n{self.text(folder)}"
            return f"{name}.md"
        if way == "name":
            name = self.rng.choice(["_", ".", "excluded-"]) + name
        elif way == "section":
            self.files[f"{folder}{name}/_index.md"] = f"---\n{self.rng.choice(HIDING_LINES)}\n---\n# {self.word()}"
        else:
            self.files[f"{folder}{name}/_index.md"] = page(cascade="{draft: true}")
        self.files[f"{folder}{name}/below.md"] = page(self.text(folder), date="2020-01-03")
        return f"{name}/below.md"


def generated_site(rng):
    """The site, and its settings but for `raw_html`."""
    made = Generated(rng, {"_index.md": page("# Home", date="2020-01-01")})
    for _ in range(6):
        rng.choice([made.add_public, made.add_public, made.add_hidden])(rng.choice(["", "a/", "a/b/"]))
    dialect = rng.choice(["commonmark", "python-markdown"])
    return (
        made,
        f'markdown = "{dialect}"\nsyntax = ["mdbook"]\nexclude = ["excluded-*"]\n'
        "llms_txt = true\nlist_pdfs = true\nfeed = true",
    )


def built_files(folder):
    """Each address that `build` publishes, with its bytes."""
    files = snapshot(folder.build().out).items()
    return {
        f"/{name}".removesuffix("index.html"): gzip.decompress(d) if name.endswith(".gz") else d for name, d in files
    }


def served_files(web, addresses):
    """Those of the addresses that a server answers, with their bytes."""
    answers = {address: web.get(address) for address in addresses}
    found = {address: answer.data for address, answer in answers.items() if answer.status_code == 200}
    for answer in answers.values():
        answer.close()
    return found


def addresses_of(files):
    """Where each of a site's files would be, if it were published."""
    return {"/" + re.sub(r"(?:_index)?\.md$", "/", name).replace("//", "/").lstrip("/") for name in files}


def marked_words(published):
    found = {address: MARKED.findall(address.encode() + b" " + data) for address, data in published.items()}
    return {address: words for address, words in found.items() if words}
