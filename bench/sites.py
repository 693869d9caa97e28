"""Writes seeded sites of any size for the benchmarks. Hugo reads them unchanged too.

Their text is either real, from this project's manual and sample site, or plain: made-up prose with little markup.
"""

import random
import re
import subprocess
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import cache
from itertools import count, islice
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
BASE_URL = "https://example.org"
SHAPES = ("library", "flat", "deep")
LANGUAGES = ("en", "ru", "de", "es", "fr", "it", "pt", "uz", "pl", "tr")
ALPHABETS = (("bcdfghklmnprstv", "aeiou"),) * 4 + (("бвгдзклмнпрст", "аеиоу"),)


def file_names(shape: str, rng: random.Random) -> Iterator[str]:
    yield "_index.md"
    if shape == "flat":
        yield "posts/_index.md"
        yield from (f"posts/post-{number}.md" for number in count(1))
    elif shape == "deep":
        folders = [""]
        for parent in folders:
            for letter in "abc"[: rng.randint(2, 3)]:
                folders.append(f"{parent}{letter}/")
                yield from (f"{folders[-1]}_index.md", f"{folders[-1]}notes.md")
    else:
        for field in (f"field-{number}/" for number in count(1)):
            yield from (f"{field}_index.md", f"{field}essays/_index.md")
            yield from (f"{field}essays/essay-{number}.md" for number in range(rng.randint(50, 900)))
            for course in (f"{field}course-{number}/" for number in range(rng.randint(2, 4))):
                yield f"{course}_index.md"
                for unit in (f"{course}unit-{number}/" for number in range(rng.randint(5, 16))):
                    yield f"{unit}_index.md"
                    yield from (f"{unit}lesson-{number}.md" for number in range(rng.randint(4, 20)))


@cache
def real_sections() -> list[str]:
    """Each section of the manual and the sample site, but for those in which Hugo would run a shortcode."""
    sections = []
    for file in sorted([*PROJECT.glob("docs/*.md"), *PROJECT.glob("content/**/*.md")]):
        text = re.sub(r"\A---\n.*?\n---\n|\A# [^\n]*", "", file.read_text("utf-8"), flags=re.DOTALL)
        sections += re.split(r"\n\n(?=## )", text.strip())
    is_whole = (section.count("```") % 2 == 0 and "\n---" not in section for section in sections)
    return [
        text for text, whole in zip(sections, is_whole, strict=True) if whole and len(text) > 200 and "{{" not in text
    ]


def real_body(urls: list[str], sentence: Callable[[int], str], rng: random.Random) -> str:
    """A few sections, with links to other pages of this site. Each block of code differs, so that no cache helps."""
    text = "\n\n".join(rng.sample(real_sections(), rng.randint(2, 6)))
    text = re.sub(r"(?<=\]\()(?!https:)[^)\s]*", lambda _: rng.choice(urls), text)
    text = re.sub(r"(!\[[^]]*\]\()/[^)\s]*", r"\1https://images.example.org/figure.png", text)
    return re.sub(r"^```\w.*\n", lambda fence: f"{fence[0]}# {sentence(3)}\n", text, flags=re.MULTILINE)


def plain_body(sentence: Callable[[int], str], rng: random.Random) -> str:
    blocks = [f"{sentence(14)}. *{sentence(2)}* {sentence(20).lower()}."]
    for _ in range(rng.randint(2, 5)):
        extra = (f"1. {sentence(6)}\n2. {sentence(7)}", f"```\n{sentence(9)}\n```", f"[{sentence(3)}](/)")
        blocks += [f"## {sentence(3)}", f"{sentence(30)}. `{sentence(1)}` {sentence(35)}.", rng.choice(extra)]
    return "\n\n".join(blocks)


def page_text(name: str, words: list[str], rng: random.Random, lastmod: bool, urls: list[str] | None) -> str:
    """Real text, if there are `urls` for its links. A third of the pages leave their description to be derived."""

    def sentence(length: int) -> str:
        return " ".join(rng.choices(words, k=length)).capitalize()

    day = date(2017, 1, 1) + timedelta(rng.randrange(3200))
    header = [f'title: "{sentence(rng.randint(2, 5))}"', f"date: {day}"]
    header += [f"lastmod: {day + timedelta(rng.randrange(90))}"] * lastmod
    header += [f"description: {sentence(12)}."] * (rng.random() > 1 / 3)
    header += [f"keywords: [{sentence(1)}, {sentence(1)}]"] * (rng.random() > 0.5)
    header += ["kind: textbook"] * (name.count("/") == 2 and "/course-" in name)
    header += [f"weight: {rng.randrange(1, 999)}"] * ("/unit-" in name)
    body = plain_body(sentence, rng) if urls is None else real_body(urls or ["/"], sentence, rng)
    return "\n".join(("---", *header, "---", "", body, ""))


def make_site(
    folder: Path,
    pages: int,
    shape: str = "library",
    seed: int = 1,
    languages: int = 1,
    lastmod: bool = True,
    text: str = "real",
) -> list[str]:
    """Write about `pages` pages in all, shared among the languages. Returns their URL paths."""
    rng = random.Random(seed)
    vocabularies = [
        ["".join(rng.choice(first) + rng.choice(second) for _ in range(rng.randint(1, 5))) for _ in range(3000)]
        for first, second in ALPHABETS
    ]
    urls = []
    for name in islice(file_names(shape, rng), pages // languages):
        (folder / "content" / name).parent.mkdir(parents=True, exist_ok=True)
        for code in LANGUAGES[:languages]:
            file = name if code == "en" else name.replace(".md", f".{code}.md")
            page = page_text(name, rng.choice(vocabularies), rng, lastmod, urls if text == "real" else None)
            (folder / "content" / file).write_text(page, encoding="utf-8")
            urls.append(("/" if code == "en" else f"/{code}/") + name.removesuffix("_index.md").replace(".md", "/"))
    codes = ", ".join(f'"{code}"' for code in LANGUAGES[:languages])
    (folder / "twinmap.toml").write_text(f'base_url = "{BASE_URL}"\ntitle = "Benchmark"\nlanguages = [{codes}]\n')
    return urls


def give_history(folder: Path, commits: int) -> None:
    """Put the site in git, its pages added a few at a time over `commits` commits."""
    files = [folder / "twinmap.toml", *sorted((folder / "content").rglob("*.md"))]
    subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE) as git:
        assert git.stdin
        for number in range(commits):
            git.stdin.write(
                b"commit refs/heads/main\ncommitter t <t@example.org> %d +0000\ndata 0\n"
                % (1_500_000_000 + number * 9000)
            )
            for file in files[number * len(files) // commits : (number + 1) * len(files) // commits]:
                data, name = file.read_bytes(), file.relative_to(folder).as_posix().encode()
                git.stdin.write(b"M 100644 inline %s\ndata %d\n%s\n" % (name, len(data), data))
    subprocess.run(["git", "reset", "-q"], cwd=folder, check=True)
