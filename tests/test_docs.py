"""The manual's examples are run, and its links followed."""

import re
import shlex
import shutil
import tomllib

import pytest
from sites import PROJECT, page, run

from twinmap.commands.cli import COMMANDS
from twinmap.load.settings import load_settings

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```', re.M | re.S)
# The site behind examples whose page does not show its files.
SITES = {
    "commands.md": {
        "twinmap.toml": 'base_url = "https://example.org"',
        "content/waves.md": page(title="Waves: a primer"),
        "content/optics/_index.md": page(
            "How light travels and bends.", title="Optics", priority=0.8, date="2025-01-01"
        ),
        "content/optics/light.md": page("# Light\n\nLight travels in straight lines.", date="2025-01-01"),
        "content/optics/mirrors.md": page("[Light](lihgt.md)", date="2025-01-01"),
        "content/optics/lenses.md": page("A lens bends light.", title="Lenses", draft="true", updated="2025-03-04"),
    }
}


def blocks(doc, *languages):
    return [(name, text) for language, name, text in BLOCK.findall(doc.read_text("utf-8")) if language in languages]


def with_blocks(*languages):
    return pytest.mark.parametrize("doc", [doc for doc in PAGES if blocks(doc, *languages)], ids=lambda doc: doc.name)


@with_blocks("console")
def test_each_command_prints_what_the_manual_shows(doc, tmp_path, monkeypatch):
    files = SITES.get(doc.name) or {name: text for name, text in blocks(doc, "markdown", "text", "toml") if name}
    if not files:
        shutil.copytree(PROJECT / "content", tmp_path / "content")
        shutil.copy(PROJECT / "twinmap.toml", tmp_path)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    for _, text in blocks(doc, "console"):
        for command, shown in re.findall(r"^\$ twinmap (.*)\n((?:[^$].*\n)*)", text, re.M):
            printed = run(*shlex.split(command)).output
            assert re.match(re.escape(shown).replace("…\\\n", ".*").replace("…", ".*"), printed, re.S), printed


@with_blocks("toml")
def test_each_example_of_settings_is_accepted(doc, tmp_path):
    for name in ("theme", "static"):
        (tmp_path / name).mkdir()
    (tmp_path / "brand.css").touch()
    (tmp_path / "logo.svg").touch()
    for _, text in blocks(doc, "toml"):
        (tmp_path / "twinmap.toml").write_text(text, "utf-8")
        settings = load_settings(tmp_path)
        assert all(
            getattr(settings, key) == value for key, value in tomllib.loads(text).items() if isinstance(value, str)
        )


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_and_the_command_have_the_same_flags(command):
    flags = set(re.findall(r"--[a-z-]+", run(command, "--help").output)) - {"--help"}
    manual = "\n".join(doc.read_text("utf-8") for doc in PAGES)
    used = {
        flag for line in re.findall(rf"twinmap {command}\b[^`\n#&]*", manual) for flag in re.findall(r"--[a-z-]+", line)
    }
    assert used <= flags
    assert all(flag in (PROJECT / "docs/commands.md").read_text("utf-8") for flag in flags)


@pytest.mark.parametrize("doc", PAGES, ids=lambda doc: doc.name)
def test_each_page_is_in_the_readme_and_its_links_lead_somewhere(doc):
    assert doc == PAGES[0] or f"(docs/{doc.name})" in PAGES[0].read_text("utf-8")
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", doc.read_text("utf-8")))
    for path, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = doc.parent / path if path else doc
        assert target.exists(), path
        if fragment:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert fragment in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], fragment
