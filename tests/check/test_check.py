"""`twinmap check` finds everything in one run, and keeps its report short."""

import json
import pickle

import pytest
from click.testing import CliRunner
from sites import page, run

from twinmap.check.spelling import Paths
from twinmap.check.trial import Trial
from twinmap.commands.cli import main
from twinmap.load.settings import load_settings
from twinmap.load.site import load_site


def sound(text="", **header):
    """A page that lacks nothing. Its text starts on line 5, or later by one for each further key."""
    return page(text, description="About it.", lastmod="2020-01-01", **header)


def problems(folder, *kinds):
    found = json.loads(run("check", folder.root, "--format", "json").stdout)["problems"]
    return [problem for problem in found if problem["kind"] in kinds or not kinds]


def places(folder, *kinds):
    return [(problem["file"].removeprefix("content/"), problem["line"]) for problem in problems(folder, *kinds)]


def test_a_sound_site_passes_strictly_even_without_a_base_url(site):
    result = run("check", site({"a.md": sound("[b](b.md#top)"), "b.md": sound()}, base_url="").root, "--strict")
    assert (result.exit_code, result.output) == (0, "Passed: 0 errors and 0 warnings in 2 pages.\n")


def test_one_run_finds_faults_of_every_stage(site):
    files = {
        "a.md": sound("![](bad.svg)\n\n[x](nowhere.md)"),
        "bad.svg": "<svg",
        "b.md": "---\ntitle: a: b\n---\n",
        "c.md": sound(darft="true", title="C #1"),
        "../theme/page.html": "{% if %}",
    }
    folder = site(files, 'templates = "theme"')
    kinds = {problem["kind"] for problem in problems(folder)}
    assert kinds == {"svg", "syntax", "template", "dead-link", "near-miss-key", "cut-short"}
    assert run("check", folder.root).exit_code == 1


@pytest.mark.parametrize(
    ("files", "setting", "file"),
    [({}, 'outline = "SUMMARY.md"', "twinmap.toml"), ({"../t/x.html": b"\xff"}, 'templates = "t"', "t/x.html")],
)
def test_a_missing_outline_or_unreadable_template_hides_no_other_error(site, files, setting, file):
    folder = site({"a.md": "---\nopen", "b.md": sound(), **files}, setting)
    assert {name for name, _ in places(folder)} == {"a.md", file}


def test_a_file_in_a_folders_place_is_an_error_as_in_build(site):
    folder = site({"a.md": sound(url="/x/y/"), "../static/x": "file"}, 'static = "static"')
    assert [problem["severity"] for problem in problems(folder, "clash")] == ["error"]
    assert "error" in folder.refusal()


def test_broken_settings_are_reported_as_json_too(site):
    result = run("check", site({"a.md": "A"}, "titel = 1").root, "--format", "json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["passed"], report["counts"]["errors"]) == (1, False, 1)
    assert (report["problems"][0]["file"], report["problems"][0]["line"]) == ("twinmap.toml", 2)


def test_warnings_fail_only_under_strict_and_only_they_can_be_ignored(site):
    folder = site({"a.md": "Undated."})
    options = ([], ["--strict"], ["--strict", "--ignore", "no-date"])
    assert [run("check", folder.root, *each).exit_code for each in options] == [0, 1, 0]
    assert run("check", folder.write({"b.md": "---\nopen"}).root, "--ignore", "syntax").exit_code == 1


@pytest.mark.parametrize(
    ("link", "hint"),
    [
        ("[x](optcs.md)", "did you mean optics.md?"),
        ("[x](cells.md)", "did you mean ../biology/cells.md?"),
        ("[x](../biolgy/cells.md#a)", "did you mean ../biology/cells.md?"),
        ("[x](/biology/cels/)", "did you mean /learn/biology/cells/?"),
        ("[[Optcs]]", "did you mean [[optics]]?"),
        ("![](lens.jpg)", "did you mean img/lens.png?"),
        ("![](img/lnes.png)", "did you mean img/lens.png?"),
        ("![](/lgoo.png)", "did you mean /learn/logo.png?"),
        ("[x](optics.md#snels-law)", "did you mean #snells-law?"),
        ("[x](optics.md#Свет)", "did you mean #свет?"),
        ("[x](lesson-8.md)", "check its spelling and its folder"),
        ("[x](zebra.md)", "check its spelling and its folder"),
        ("[x](_part.md)", 'content/physics/_part.md is left out: its name starts with "_"'),
        ("[x](soon.md)", "publish it, or remove the link"),
    ],
)
def test_a_dead_link_has_its_line_and_a_hint_in_its_own_form(site, link, hint):
    files = {
        "physics/a.md": sound(f"Text.\n\n{link}"),
        "physics/optics.md": sound("## Snell's law\n\n## Свет"),
        "physics/lesson-9.md": sound(),
        "physics/_part.md": "",
        "physics/soon.md": page("[x](never-rendered.md)", draft="true"),
        "physics/img/lens.png": "",
        "biology/cells.md": sound(),
        "../static/logo.png": "",
    }
    found = problems(site(files, 'static = "static"', "https://example.org/learn"))
    assert [(each["file"], each["line"], each["hint"]) for each in found if each["kind"] != "robots"] == [
        ("content/physics/a.md", 7, hint)
    ]


def test_a_link_to_a_broken_page_is_not_blamed(site):
    folder = site({"a.md": sound("[x](b.md)"), "b.md": "---\nopen"})
    assert [problem["hint"] for problem in problems(folder, "link-to-draft")] == ["mend that page"]


def test_every_real_anchor_is_accepted(site):
    target = sound('# Title\n\n## Свет\n\n## Twice\n\n## Twice\n\n<a name="old"></a>Note[^1]\n\n[^1]: Here.')
    names = ("title", "свет", "%D1%81%D0%B2%D0%B5%D1%82", "twice-1", "old", "top", "", ":~:text=Note")
    links = " ".join(f"[x](b.md#{name})" for name in names)
    assert places(site({"a.md": sound(f"{links} [[b#Свет]]\n\n[x](#missing)"), "b.md": target})) == [("a.md", 7)]


def test_a_slip_anywhere_in_a_path_is_found_among_many():
    paths = Paths(f"part-{part}/chapter-{number}.md" for part in range(100) for number in range(200))
    typed = ("prat-57/chapter-123.md", "part-57/hcapter-123.md", "part-57/chaptr-123.md", "part-57/chapter-123x.md")
    assert {paths.closest(path) for path in typed} == {"part-57/chapter-123.md"}


def test_gaps_are_reported_only_for_pages_that_show(site):
    files = {"a.md": "# A", "b.md": page(draft="true"), "c.md": page(noindex="true"), "s/d.md": sound()}
    assert places(site(files), "missing-description") == places(site(files), "no-date") == [("a.md", 0)]


def test_a_title_is_a_duplicate_within_a_language_unless_it_is_the_sites_habit(site):
    files = {name: sound(title="Same") for name in ("a.md", "a.ru.md", "b.md", "c.md")}
    files |= {f"s{number}/exercises.md": sound() for number in range(4)}
    files |= {f"s{number}/light.md": sound() for number in range(2)}
    assert [each["message"] for each in problems(site(files, 'languages = ["en", "ru"]'), "duplicate-title")] == [
        'the title "Same" is also that of content/a.md and 1 other page',
        'the title "Light" is also that of content/s0/light.md',
    ]


def test_a_partly_translated_site_gets_one_line(site):
    files = {f"p{number}.md": sound() for number in range(9)} | {"p0.ru.md": sound(), "own.ru.md": sound()}
    folder = site(files, 'languages = ["en", "ru"]')
    lines = run("check", folder.root).output.splitlines()
    assert (len(lines), lines[0]) == (3, "9 missing-translation warnings: of 10 pages, en has 9, ru has 2")
    assert [name for name, _ in places(folder)] == ["own.ru.md", *(f"p{number}.md" for number in range(1, 9))]


def test_a_large_site_shows_errors_first_and_sums_up_the_rest(site):
    folder = site({f"p{number}.md": "# T\n\n![](gone.png)" for number in range(450)} | {"z.md": "---\nopen"})
    lines = run("check", folder.root).output.splitlines()
    assert lines[0].startswith("content/z.md:1: error:")
    assert len(lines) < 30
    assert "and 445 more dead-image warnings" in lines
    assert run("check", folder.root, "--all").output.count("gone.png") == 450


def test_colour_is_only_for_a_terminal_and_never_from_a_page(site):
    root = str(site({"a.md": sound("[x](%1B[31m.md)")}).root)
    assert "\x1b" not in run("check", root).output
    coloured = CliRunner().invoke(main, ["check", root], color=True).output
    assert "\x1b[33m" in coloured
    assert "\x1b[31m" not in coloured


def test_a_trial_reaches_a_spawned_worker_whole(site):
    trial = pickle.loads(pickle.dumps(Trial(load_site(load_settings(site({"a.md": "[x](#y)"}).root)))))
    assert trial.text(trial.site.pages["/a/"]).fragments[0].name == "y"


@pytest.mark.parametrize("url", ["/aux/", "/a:b/", "/why*/", "/end./"])
def test_an_address_that_windows_cannot_store_is_reported(site, url):
    folder = site({"a.md": page(url=f'"{url}"'), "auxiliary.md": ""})
    assert run("check", folder.root).output.count("Windows cannot store") == 1


def test_a_favicon_that_no_setting_names_is_reported_and_explained(site):
    folder = site({"a.md": "", "../static/favicon.svg": "<svg/>"})
    for result in (run("check", folder.root), run("explain", "static/favicon.svg", "--site", folder.root)):
        assert 'static = "static"' in result.output


@pytest.mark.parametrize(("settings", "is_reported"), [("", True), ('languages = ["ru"]', False)])
def test_a_site_in_another_script_is_told_to_name_its_language(site, settings, is_reported):
    said = site({"a.md": "# Дроби\n\nКак складывать дроби в Python."}, settings).build().said
    assert ('languages = ["ru"]' in said) == is_reported
