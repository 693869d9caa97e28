"""A server gives its Site new labels without assembling it again, but only where that gives the same Site."""

import dataclasses
from datetime import UTC, datetime

import pytest
from msgspec import msgpack
from sites import page

from twinmap.load.inputs import load_inputs
from twinmap.load.settings import load_settings
from twinmap.load.site import make_site
from twinmap.model.site import Options
from twinmap.tree.relabel import relabel

FILES = {
    "_index.md": "# Home\n\n[Sheet](sheet.pdf) ![](i.png)",
    "sheet.pdf": "PDF",
    "i.png": "PNG",
    "a.md": page("# A", aliases=["/old/"], order=1),
    "a.ru.md": "# А",
    "quiet.md": page("# Quiet", noindex=True),
    "later.md": page("# Later", date="2031-01-01"),
    "book/_index.md": page("", kind="textbook", priority=0.3),
    "book/глава.md": page("", video={"thumbnail": "/i.png", "player": "https://example.com/v"}),
    "hidden/_index.md": page("", draft=True),
    "hidden/b.md": "",
    "plain/c.md": page("", darft=True),
}
SETTINGS = 'languages = ["en", "ru"]\nlist_pdfs = true'


NOW = datetime(2030, 6, 1, tzinfo=UTC).timestamp()


def as_data(site):
    fields = {field.name: getattr(site, field.name) for field in dataclasses.fields(site)}
    fields |= {"lineage": [site.trail(each) for each in site.pages.values()], "closed": sorted(site.closed)}
    return {name: msgpack.decode(msgpack.encode(value)) for name, value in fields.items()}


@pytest.fixture
def load(site, monkeypatch):
    """Saves files, and gives the Site as plain data and whether it had to be assembled."""
    monkeypatch.setattr("twinmap.disk.stamps.is_fresh", lambda stat, now: False)
    folder, sites = site(FILES, SETTINGS), []

    def load(files):
        inputs = load_inputs(load_settings(str(folder.write(files).root)), NOW)
        edited = [inputs.scan.records.get(f"content/{name}") for name in files]
        relabelled = sites and all(edited) and relabel(sites[-1], edited, inputs.changes.dates, NOW)
        assembled = make_site(inputs, Options(), NOW)
        sites.append(relabelled or assembled)
        assert as_data(sites[-1]) == as_data(assembled)
        return as_data(sites[-1]), not relabelled

    load({})
    return load


def test_edits_to_labels_and_text_need_no_assembling(load):
    for edit in ({"a.ru.md": "# Б\n\nСлова."}, {"quiet.md": page("# Hush", noindex=True)}, {"a.ru.md": "# В"}):
        assert not load(edit)[1]


@pytest.mark.parametrize("files", [{"a.md": page("# A", draft=True)}, {"new.md": ""}, {"a.ru.md": "No title."}])
def test_any_other_change_is_assembled(load, files):
    assert load(files)[1]


def test_a_redirect_to_a_title_follows_the_title(load):
    load({"one.md": "# Guide", "two.md": "# Other", "r.md": '---\nredirect_to: "[[Guide]]"\n---'})
    assert load({"one.md": "# Old guide", "two.md": "# Guide"})[0]["redirects"]["/r/"] == "https://example.org/two/"


def test_the_warning_of_another_script_follows_the_titles(load):
    def kinds(title):
        site, _ = load({f"a{number}.md": f"# {title}" for number in range(20)})
        return {problem["kind"] for problem in site["problems"]}

    load({"../twinmap.toml": 'base_url = "https://example.org"'})
    assert ["language" in kinds(title) for title in ("Дроби", "Fractions", "Дроби")] == [True, False, True]
