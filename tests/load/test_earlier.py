"""A large site's tree is kept between runs, and used only while nothing but labels and text has changed."""

import dataclasses
from datetime import UTC, datetime

import pytest
from msgspec import msgpack
from sites import page

from twinmap.load import site as loading
from twinmap.load.settings import load_settings
from twinmap.model.site import Options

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


def moment(year):
    return datetime(year, 6, 1, tzinfo=UTC).timestamp()


@pytest.fixture
def load(site, monkeypatch):
    """Gives a Site as plain data, and whether it had to be assembled. `afresh` passes over the kept tree."""
    monkeypatch.setattr("twinmap.disk.stamps.is_fresh", lambda stat, now: False)
    folder, assembled, assemble = site(FILES, SETTINGS), [], loading.assemble
    monkeypatch.setattr(loading, "assemble", lambda *given: assembled.append(1) or assemble(*given))

    def load(files=None, *, year=2030, afresh=False, **options):
        folder.write(files or {})
        assembled.clear()
        monkeypatch.setattr(loading, "WORTH_KEEPING", 10**9 if afresh else 1)
        found = loading.load_site(load_settings(str(folder.root)), Options(**options), now=moment(year))
        fields = {field.name: getattr(found, field.name) for field in dataclasses.fields(found)}
        fields |= {"lineage": [found.trail(each) for each in found.pages.values()], "closed": sorted(found.closed)}
        return {name: msgpack.decode(msgpack.encode(value)) for name, value in fields.items()}, bool(assembled)

    load()
    return load


def test_edits_to_labels_and_text_need_no_assembling(load):
    for edit in ({}, {"a.ru.md": "# Б\n\nСлова."}, {"quiet.md": page("# Hush", noindex=True)}, {"a.ru.md": "# В"}):
        kept, was_assembled = load(edit)
        assert not was_assembled
        assert kept == load(afresh=True)[0]


@pytest.mark.parametrize(
    "change",
    [
        {"files": {"a.md": page("# A", draft=True)}},
        {"files": {"new.md": ""}},
        {"files": {"other.png": "PNG"}},
        {"files": {"../robots.txt": "User-agent: *\nDisallow: /a/"}},
        {"files": {"../twinmap.toml": 'base_url = "https://example.com"'}},
        {"maps_only": True},
        {"year": 2031},
    ],
)
def test_any_other_change_is_assembled_and_then_kept(load, change):
    changed, was_assembled = load(**change)
    assert was_assembled
    assert load(**change | {"files": None}) == (changed, False)


def test_an_earlier_day_does_not_see_what_a_later_one_published(load):
    assert "/later/" in load(year=2031)[0]["pages"]
    assert "/later/" not in load(year=2030)[0]["pages"]


def test_a_redirect_to_a_title_follows_the_title(load):
    load({"one.md": "# Guide", "two.md": "# Other", "r.md": '---\nredirect_to: "[[Guide]]"\n---'})
    assert load({"one.md": "# Old guide", "two.md": "# Guide"})[0]["redirects"]["/r/"] == "https://example.org/two/"


def test_the_warning_of_another_script_follows_the_titles(load):
    def kinds(title):
        site, _ = load({f"a{number}.md": f"# {title}" for number in range(20)})
        return {problem["kind"] for problem in site["problems"]}

    load({"../twinmap.toml": 'base_url = "https://example.org"'})
    assert ["language" in kinds(title) for title in ("Дроби", "Fractions", "Дроби")] == [True, False, True]
