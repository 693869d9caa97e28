"""A lastmod is true or absent: from git, or from what Twinmap has seen."""

import json
import os
import random
import shutil
import subprocess
from datetime import datetime

import pytest
from sites import TWINMAP, Folder, page

from twinmap.lastmod import commits, seen
from twinmap.load.settings import load_settings
from twinmap.load.site import load_site

TEXT = "".join(f"Line {number} of a page.\n\n" for number in range(20))
FILES = {"a.md": f"# A\n\n{TEXT}", "b.md": "# B\n\nAnother page."}


def days(folder):
    """Each page's day, by its address without the slashes."""
    pages = load_site(load_settings(folder.root)).pages
    return {url.strip("/"): found.lastmod[:10] for url, found in pages.items() if not found.is_generated}


def save(folder, name, text, day):
    folder.write({name: text})
    seconds = datetime.fromisoformat(f"{day}T12:00:00Z").timestamp()
    os.utime(folder.root / "content" / name, (seconds, seconds))


def move(folder, old, new):
    os.renames(folder.root / "content" / old, os.path.normpath(folder.root / "content" / new))


@pytest.fixture
def repo(site):
    folder = site({**FILES, "../notes/c.md": "# C\n\nFrom elsewhere."})
    folder.commit("2020-01-01")
    return folder


@pytest.fixture(params=["cold", "warm"])
def either(repo, request):
    if request.param == "warm":
        days(repo)
    return repo


def test_a_page_has_the_day_of_the_last_commit_that_changed_it(either):
    either.write({"b.md": "# B\n\nEdited."}).commit("2021-01-01")
    assert days(either) == {"a": "2020-01-01", "b": "2021-01-01"}
    assert either.build().lastmod("/b/") == "2021-01-01T12:00:00Z"


def test_lastmod_in_the_header_beats_git_and_git_beats_date(repo):
    repo.write({"a.md": page(lastmod="2018-01-01"), "b.md": page(date="2017-01-01")}).commit("2021-01-01")
    assert days(repo) == {"a": "2018-01-01", "b": "2021-01-01"}


@pytest.mark.parametrize("how", ["unstaged", "staged", "committed"])
@pytest.mark.parametrize("old", ["a.md", "../notes/c.md"])
def test_a_move_is_no_change(either, old, how):
    move(either, old, "new place/z.md")
    if how == "staged":
        either.git("add", "-A")
    elif how == "committed":
        either.commit("2022-01-01")
    assert days(either)["new place/z"] == "2020-01-01"


@pytest.mark.parametrize("committed", [False, True])
def test_renumbering_onto_taken_names_is_no_change(either, committed):
    either.write({"b.md": "# B\n\nEdited."}).commit("2021-01-01")
    move(either, "b.md", "c.md")
    move(either, "a.md", "b.md")
    if committed:
        either.commit("2022-01-01")
    assert days(either) == {"b": "2020-01-01", "c": "2021-01-01"}


def test_a_move_with_an_edit_is_a_change(either):
    move(either, "a.md", "z.md")
    save(either, "z.md", FILES["a.md"] + "More.", "2021-06-01")
    assert days(either)["z"] == "2021-06-01"
    either.commit("2022-01-01")
    assert days(either)["z"] == "2022-01-01"


def test_a_file_is_new_when_it_becomes_a_page(repo):
    repo.write({"c.txt": "Plain"}).commit("2021-01-01")
    move(repo, "c.txt", "c.md")
    repo.commit("2022-01-01")
    assert days(repo)["c"] == "2022-01-01"


def test_a_staged_edit_that_was_undone_is_no_change(repo):
    repo.write({"b.md": "Oops"}).git("add", "-A")
    assert days(repo.write(FILES))["b"] == "2020-01-01"


def on_branch(folder, change, day):
    folder.git("switch", "-qc", "side")
    change()
    folder.commit(day)
    folder.git("switch", "-q", "main")


def test_a_merge_is_no_change_and_a_change_that_it_dropped_is_none_either(either):
    on_branch(either, lambda: either.write({"a.md": "Theirs", "b.md": "Theirs"}), "2022-01-01")
    either.write({"a.md": "Ours"}).commit("2021-01-01")
    days(either)
    either.git("merge", "-X", "ours", "-m", "merge", "side", day="2023-01-01")
    assert days(either) == {"a": "2021-01-01", "b": "2022-01-01"}


@pytest.mark.parametrize("ours", ["move", "edit"])
def test_a_page_moved_on_one_branch_and_edited_on_another_has_the_edits_day(either, ours):
    steps = [(lambda: move(either, "a.md", "z.md"), "2022-01-01"), (lambda: either.write({"a.md": TEXT}), "2021-01-01")]
    (own, day), theirs = steps if ours == "move" else steps[::-1]
    on_branch(either, *theirs)
    own()
    either.commit(day)
    either.git("merge", "-m", "merge", "side", day="2023-01-01")
    assert days(either)["z"] == "2021-01-01"


def test_an_ignored_commit_is_no_change_unless_it_made_the_page(either):
    move(either, "a.md", "z.md")
    tidy = either.write({"z.md": FILES["a.md"] + "\n", "b.md": "B!", "n.md": "New"}).commit("2021-01-01")
    either.write({"../.git-blame-ignore-revs": f"# tidying\r\n{tidy.upper()} # spaces\r\n"})
    assert days(either) == {"z": "2020-01-01", "b": "2020-01-01", "n": "2021-01-01"}


def test_a_shallow_clone_dates_only_what_it_knows_and_never_by_the_checkout(repo, tmp_path):
    repo.write({"b.md": "Edited"}).commit("2021-01-01")
    repo.write({"c.md": page("New", date="2019-01-01")}).commit("2022-01-01")
    repo.git("clone", "-q", "--depth=2", repo.root.as_uri(), str(tmp_path / "clone"))
    clone = Folder(tmp_path / "clone", tmp_path / "out")
    assert days(clone) == {"a": "", "b": "", "c": "2022-01-01"}
    assert "git fetch --unshallow" in clone.build().said
    repo.write({"a.md": "Edited too"}).commit("2023-01-01")
    clone.git("fetch", "-q", "--depth=1")
    clone.git("reset", "-q", "--hard", "origin/main")
    assert days(clone) == {"a": "", "b": "", "c": ""}  # c's own date is not known to be its last change
    clone.git("fetch", "-q", "--unshallow")
    assert days(clone) == {"a": "2023-01-01", "b": "2021-01-01", "c": "2022-01-01"}


def test_a_site_may_lie_in_a_sub_folder_even_when_run_by_a_hook(site, tmp_path, monkeypatch):
    folder = site(FILES)
    folder.git("init", "-q", str(tmp_path))
    folder.commit("2020-01-01")
    monkeypatch.setenv("GIT_DIR", "site/.git")
    assert days(folder) == {"a": "2020-01-01", "b": "2020-01-01"}


def test_a_site_that_is_its_own_content_folder_has_dates(site):
    folder = site({"../a.md": "A"}, 'content = "."')
    folder.commit("2020-01-01")
    assert days(folder) == {"a": "2020-01-01"}


def test_a_worktree_has_its_own_branchs_dates(repo, tmp_path):
    on_branch(repo, lambda: repo.write({"b.md": "Side"}), "2021-01-01")
    repo.git("worktree", "add", str(tmp_path / "tree"), "side")
    assert days(Folder(tmp_path / "tree", tmp_path / "out")) == {"a": "2020-01-01", "b": "2021-01-01"}


def test_a_submodule_has_its_own_dates(repo, tmp_path):
    book = Folder(tmp_path / "book", tmp_path / "out").write({"../one.md": "One"})
    book.commit("2018-01-01")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(book.root), "content/book")
    repo.commit("2021-01-01")
    assert days(repo) == {"a": "2020-01-01", "b": "2020-01-01", "book/one": "2018-01-01"}


def test_an_untracked_page_has_its_mtime_and_an_ignored_one_only_once_seen_to_change(repo):
    repo.write({"../.gitignore": "made.md\n", "made.md": "Made"})
    save(repo, "new.md", "New", "2021-01-01")
    assert days(repo) == {"a": "2020-01-01", "b": "2020-01-01", "new": "2021-01-01", "made": ""}
    save(repo, "made.md", "Made again", "2022-01-01")
    assert days(repo)["made"] == "2022-01-01"


@pytest.mark.parametrize("has_commits", [False, True])
def test_a_folder_that_git_does_not_track_is_dated_as_if_there_were_no_git(site, tmp_path, has_commits):
    folder = site({})
    folder.git("init", "-q", str(tmp_path))
    if has_commits:
        folder.git("commit", "-q", "--allow-empty", "-m", "Start")
    save(folder, "a.md", "A", "2021-01-01")
    assert days(folder) == {"a": ""}
    save(folder, "a.md", "Edited", "2022-01-01")
    assert days(folder) == {"a": "2022-01-01"}


def test_touching_an_uncommitted_page_moves_nothing(repo):
    save(repo, "a.md", "Edited", "2021-01-01")
    assert days(repo)["a"] == "2021-01-01"
    save(repo, "a.md", "Edited", "2022-01-01")
    assert days(repo)["a"] == "2021-01-01"


@pytest.mark.parametrize("key", ["date", "lastmod"])
def test_no_date_before_1970_is_written(site, key):
    assert days(site({"a.md": page(**{key: "1905-06-30"})})) == {"a": ""}


def test_when_git_distrusts_the_folder_the_hint_is_its_remedy(repo, monkeypatch):
    repo.write({"c.md": page(date="2019-01-01")}).commit("2021-01-01")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert f"git config --global --add safe.directory {repo.root}" in repo.build().said
    assert days(repo)["c"] == ""


def test_a_treeless_clone_is_said_to_be_slow(repo, tmp_path):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=tree:0", repo.root.as_uri(), str(tmp_path / "clone"))
    assert "--filter=blob:none" in Folder(tmp_path / "clone", tmp_path / "out").build().said
    assert "--filter" not in repo.build().said


@pytest.mark.parametrize("name", ["два слова", ":colon", "-dash", '"quoted"', "st*r[1]", "cafe\u0301", "tab\tbed"])
def test_odd_names_keep_their_dates(site, name):
    folder = site({f"../{name}/{name}.MD": "Odd"}, f"content = {json.dumps(name)}")
    folder.commit("2020-01-01")
    assert list(days(folder).values()) == ["2020-01-01"]
    move(folder, f"../{name}/{name}.MD", f"../{name}/{name}2.md")
    assert list(days(folder).values()) == ["2020-01-01"]


def test_no_source_may_give_a_day_in_the_future(repo):
    repo.write({"a.md": page(date="2019-01-01")}).commit("2090-01-01")
    save(repo, "c.md", "C", "2090-01-01")
    repo.write({"b.md": page(lastmod="2090-01-01")}).git("commit", "-qam", "b", day="2021-01-01")
    assert days(repo) == {"a": "", "b": "2021-01-01", "c": ""}


def test_losing_git_never_turns_a_checkouts_mtime_into_a_date(repo, monkeypatch):
    days(repo)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert "git cannot be run" in repo.build().said
        assert days(repo) == {"a": "", "b": ""}
    assert days(repo) == {"a": "2020-01-01", "b": "2020-01-01"}
    shutil.rmtree(repo.root / ".git")
    assert days(repo) == {"a": "", "b": ""}


def test_a_new_commit_is_the_only_one_read(repo, monkeypatch):
    repo.write({"b.md": "Edited"}).commit("2021-01-01")
    days(repo)
    move(repo, "a.md", "z.md")
    newest, read, diffs = repo.commit("2022-01-01"), [], commits.diffs
    monkeypatch.setattr(commits, "diffs", lambda top, ids, *more: read.extend(ids) or diffs(top, ids, *more))
    assert days(repo) == {"z": "2020-01-01", "b": "2021-01-01"}
    assert read == [newest]


@pytest.mark.parametrize("seed", range(3))
def test_remembered_history_gives_the_dates_of_a_fresh_one(repo, seed):
    chance = random.Random(seed)
    repo.git("branch", "side")
    for step in range(20):
        names, day = sorted(os.listdir(repo.root / "content")), f"2021-01-{step + 1:02}"
        action = chance.choice(["edit", "edit", "add", "move", "switch", "merge", "amend"])
        other = "side" if repo.git("branch", "--show-current") == "main" else "main"
        if action == "switch":
            repo.git("switch", "-q", other)
        elif action == "merge":
            try:
                repo.git("merge", "-X", "theirs", "-m", "merge", other, day=day)
            except subprocess.CalledProcessError:
                repo.git("merge", "--abort")
        elif action == "move":
            move(repo, chance.choice(names), f"m{step}.md")
            repo.commit(day)
        elif action == "amend" and step > 5:
            repo.write({chance.choice(names): f"Amended {step}"}).git("commit", "-qam", "x", "--amend", day=day)
        else:
            repo.write({f"n{step}.md" if action == "add" else chance.choice(names): f"Text {step}"}).commit(day)
        remembered = days(repo)
        shutil.rmtree(repo.root / ".twinmap")
        assert remembered == days(repo)
        assert all(remembered.values())


@pytest.fixture
def watched(site):
    """No git. One page is as it was found, and the other was seen to change."""
    folder = site(FILES)
    assert days(folder) == {"a": "", "b": ""}
    save(folder, "b.md", "Edited", "2021-01-01")
    assert days(folder) == {"a": "", "b": "2021-01-01"}
    return folder


def test_touching_or_copying_moves_nothing(watched, tmp_path):
    watched.write({"a.md": FILES["a.md"], "b.md": "Edited"})
    shutil.copytree(watched.root, tmp_path / "copy", copy_function=shutil.copy)
    assert days(watched) == days(Folder(tmp_path / "copy", tmp_path / "out")) == {"a": "", "b": "2021-01-01"}


def test_a_page_that_appears_has_its_mtime_unless_that_lies_ahead(watched):
    save(watched, "c.md", "C", "2022-01-01")
    save(watched, "d.md", "D", "2090-01-01")
    assert days(watched) == {"a": "", "b": "2021-01-01", "c": "2022-01-01", "d": ""}


def test_a_renamed_page_keeps_its_date_even_under_anothers_name(watched):
    move(watched, "b.md", "c.md")
    move(watched, "a.md", "b.md")
    assert days(watched) == {"b": "", "c": "2021-01-01"}


@pytest.mark.parametrize("meanwhile", ["deleted", "broken"])
def test_a_restored_page_keeps_its_date(watched, meanwhile):
    watched.write({"b.md": "---\nnever closed"})
    if meanwhile == "deleted":
        (watched.root / "content/b.md").unlink()
    assert days(watched) == {"a": ""}
    assert days(watched.write({"b.md": "Edited"}))["b"] == "2021-01-01"


def test_a_site_that_cannot_keep_dates_builds_without_them(site):
    folder = site({**FILES, "../.twinmap": "a file in the folder's place"})
    assert folder.build().lastmod("/a/") is None
    assert folder.write({"a.md": "Edited"}).build().lastmod("/a/") is None


def test_kept_dates_still_count_where_nothing_can_be_saved(watched, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(seen, "save_versioned", refuse)
    save(watched, "a.md", "Edited too", "2022-01-01")
    assert days(watched) == {"a": "2022-01-01", "b": "2021-01-01"}


@pytest.mark.parametrize(("text", "said"), [('{"format": 1, "pa', "cannot be read"), ('{"format": 99}', "newer")])
def test_a_damaged_or_newer_record_is_reported_and_left_alone(watched, text, said):
    assert said in watched.write({"../.twinmap/dates.json": text}).refusal()
    assert (watched.root / ".twinmap/dates.json").read_text() == text


def test_several_processes_keep_one_whole_record(watched, tmp_path):
    save(watched, "c.md", "C", "2022-01-01")
    builds = [[*TWINMAP, "build", watched.root, "-o", tmp_path / f"out{number}"] for number in range(3)]
    running = [subprocess.Popen(build, stdout=subprocess.DEVNULL) for build in builds]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert days(watched.write({"c.md": "C"})) == {"a": "", "b": "2021-01-01", "c": "2022-01-01"}


@pytest.mark.parametrize("key", ["last-modified", "date modified", "dateModified"])
def test_other_tools_keys_for_the_last_change_win_over_the_date(site, key):
    assert days(site({"a.md": page(date="2019-01-01", **{key: "2025-03-04"})})) == {"a": "2025-03-04"}


@pytest.mark.parametrize("included", ["../part.rs", "Makefile", "../parts/b.md"])
def test_a_page_is_as_new_as_the_newest_file_that_it_includes(site, included):
    folder = site({"a.md": f"# A\n\n{{{{#include {included}}}}}", "c.md": "# C", included: "1"}, 'syntax = ["mdbook"]')
    assert days(folder) == {"a": "", "c": ""}
    save(folder, included, "2", "2019-01-01")
    assert days(folder) == {"a": "2019-01-01", "c": ""}
    folder.commit("2020-01-01")
    folder.write({included: "3"}).commit("2021-01-01")
    assert days(folder) == {"a": "2021-01-01", "c": "2020-01-01"}
    save(folder, included, "4", "2022-01-01")
    assert days(folder) == {"a": "2022-01-01", "c": "2020-01-01"}
