import multiprocessing
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
import tomllib

import pytest
from protego import Protego
from sites import PROJECT, TWINMAP, Folder, page, run, snapshot

from twinmap import workers
from twinmap.disk import state
from twinmap.load.settings import load_settings
from twinmap.load.site import load_site
from twinmap.model.problems import Failure
from twinmap.model.records import PLAIN

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def many(text, count=450):
    return {f"s{number % 7}/p{number}.md": page(f"# {text} {number}", lastmod="2024-01-01") for number in range(count)}


def from_nothing(folder, *options):
    copy = Folder(folder.root.with_name("copy"), folder.out.with_name("clean"))
    for old in (copy.root, copy.out):
        shutil.rmtree(old, ignore_errors=True)
    shutil.copytree(folder.root, copy.root, ignore=shutil.ignore_patterns(".twinmap"))
    return snapshot(copy.build(*options).out)


def published(folder):
    return {name: data for name, data in snapshot(folder.out).items() if not name.startswith(".twinmap-build/")}


def command(folder):
    return [*TWINMAP, "build", folder.root, "-o", folder.out]


def test_maps_only_writes_no_page(site):
    built = site({"a.md": "![A](a.png)", "a.png": "p"}).build("--maps-only")
    assert {name.split("/")[0].split("-")[0] for name in snapshot(built.out)} == {
        "map",
        "sitemap",
        "sitemap.xml",
        "robots.txt",
        ".twinmap",
    }


def test_a_rebuild_rewrites_only_what_changed(site):
    folder = site({"a.md": page("# A\n\nThe first page.", lastmod="2024-01-01"), "b.md": "# B"})
    folder.build()
    before = {file: file.stat().st_ino for file in folder.out.rglob("*.*ml")}
    folder.write(
        {"a.md": page("# A\n\nThe first page.\n\n## More", description="The first page.", lastmod="2024-01-01")}
    ).build()
    assert [file for file in before if file.stat().st_ino != before[file]] == [folder.out / "a/index.html"]


def test_a_rebuild_removes_its_own_stale_files_and_no_others(site):
    folder = site({"old/page.md": "# SECRET", "kept.md": ""})
    folder.build()
    (folder.out / "CNAME").write_text("example.org")
    built = folder.write({"old/page.md": page("# SECRET", draft=True)}).build()
    assert not built.holds("SECRET") and not built.holds("old/") and not (folder.out / "old").exists()
    assert built.text("/CNAME") == "example.org"


def test_a_withdrawn_page_that_a_minifier_touched_stops_the_build_or_goes_with_force(site):
    folder = site({"a.md": "# SECRET", "kept.md": ""})
    file = folder.build().file("/a/")
    file.write_bytes(file.read_bytes().replace(b"\n", b""))
    folder.write({"a.md": page("# SECRET", draft=True)})
    assert all("a/index.html" in folder.refusal() for _ in range(2))
    assert not folder.build("--force").holds("SECRET")


def test_anothers_file_is_overwritten_only_with_force(site):
    folder = site({"a.md": ""})
    folder.out.mkdir()
    (folder.out / "sitemap.xml").write_text("theirs")
    assert "--force" in folder.refusal()
    assert published(folder) == {"sitemap.xml": b"theirs"}
    assert folder.build("--force").listed == {"/a/"}


def test_anothers_robots_rules_survive_every_build(site):
    folder = site({"a.md": "", "shop/b.md": "", "../robots.txt": "User-agent: GreedyBot\nDisallow: /\n"})
    folder.out.mkdir()
    (folder.out / "robots.txt").write_text("User-agent: *\nDisallow: /shop/\n\nUser-agent: OtherBot\n")
    texts = {folder.build("--maps-only", "--force").text("/robots.txt") for _ in range(3)}
    assert len(texts) == 1
    robots = Protego.parse(texts.pop())
    assert [robots.can_fetch("https://example.org/a/", bot) for bot in ("AnyBot", "OtherBot", "GreedyBot")] == [
        True,
        True,
        False,
    ]
    assert not robots.can_fetch("https://example.org/shop/b/", "AnyBot")
    assert folder.build("--maps-only").listed == {"/a/"}


@pytest.mark.parametrize("files", [{"a.md": "---\ntitle: [oops\n---\n"}, {"a.md": "![A](a.svg)", "a.svg": "<svg"}])
def test_a_failed_build_leaves_the_last_one_as_it_was(site, files):
    folder = site({"a.md": "# A"})
    before = snapshot(folder.build().out)
    assert "content/a." in folder.write({"b.md": "# B", **files}).refusal()
    assert snapshot(folder.out) == before


def test_a_file_may_become_a_folder_and_back(site):
    folder = site({"a.md": "[x](notes)", "notes": "file"})
    folder.build()
    (folder.root / "content/notes").unlink()
    assert folder.write({"notes.md": "# Notes"}).build().listed == {"/a/", "/notes/"}
    (folder.root / "content/notes.md").unlink()
    assert folder.write({"notes": "file"}).build().text("/notes") == "file"


def test_the_output_is_never_content_and_never_holds_it(site):
    folder = site({"a.md": "", "../static/x.md": "# Static"}, 'static = "static"')
    for name in ("public", "other"):
        folder.out = folder.root / "content" / name
        assert folder.build().listed == folder.build().listed == {"/a/"}
    folder.out = folder.root
    assert "sources" in folder.refusal("--force")


def test_damaged_caches_and_outputs_are_mended(site):
    folder = site(many("Page", 150))
    clean = snapshot(folder.build("--maps-only").out)
    (folder.out / "map/index.html").unlink()
    assert snapshot(folder.build("--maps-only").out) == clean
    for cache in (folder.root / ".twinmap").glob("*.cache"):
        cache.write_bytes(cache.read_bytes().replace(b"Page", b"Rage")[:-1])
    assert snapshot(folder.build("--maps-only").out) == clean


def test_plain_records_share_their_traits_when_read_and_when_cached(site):
    settings = load_settings(site({"a.md": "# A"}).root)
    for _ in range(2):
        assert load_site(settings).pages["/a/"].record.placement.traits is PLAIN


def test_an_edit_that_keeps_the_size_and_the_mtime_is_seen(site):
    folder = site({"a.md": "# One"})
    file = folder.root / "content/a.md"
    stat = file.stat()
    folder.build()
    file.write_text("# Two")
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert folder.build().label("/a/") == "Two"


def test_a_site_builds_where_no_state_can_be_kept(site):
    assert site({"a.md": "", "../.twinmap": "a file in the way"}).build().listed == {"/a/"}


@pytest.mark.parametrize(("seed", "options"), [(1, ["--maps-only"]), (2, ["--maps-only"]), (3, [])])
def test_after_random_edits_a_rebuild_equals_a_build_from_nothing(site, seed, options):
    rng = random.Random(seed)
    files = {f"s{number % 3}/t{number % 5}/p{number}.md": f"# Page {number}" for number in range(70)}
    folder = site(
        files, 'title = "Notes"\nlanguages = ["en", "ru"]\n[map]\nlinks_per_page = 10\n[sitemap]\nurls_per_file = 20'
    )
    headers = [{}, {"draft": True}, {"order": 1}, {"date": "2020-02-02"}, {"kind": "textbook"}, {"noindex": True}]
    for day in range(1, 16):
        for _ in range(rng.randint(1, 3)):
            file = rng.choice(sorted((folder.root / "content").rglob("*.md")))
            text = page(f"# Title {rng.random()}\n\nThis is what day {day} brought.", **rng.choice(headers))
            action = rng.choice(("edit", "index", "translate", "delete", "move"))
            if action in ("delete", "move"):
                file.rename(
                    file.parent.with_name(f"moved{day}.md")
                ) if action == "move" and file.parent.name != "content" else file.unlink()
            else:
                file.with_name(
                    {"edit": file.name, "index": "_index.md", "translate": f"p{day}.ru.md"}[action]
                ).write_text(text)
        folder.commit(f"2021-01-{day:02}")
        assert snapshot(folder.build(*options).out) == from_nothing(folder, *options)


KILL_AT_STEP = """
import os, signal, sys
from twinmap.commands.cli import main
steps = int(sys.argv.pop(1))
def count(event, arguments):
    global steps
    if event in ("os.rename", "os.remove", "os.rmdir", "os.mkdir") and (steps := steps - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
main()
"""


@needs_posix
def test_a_killed_build_leaves_whole_files_and_the_next_repairs_it(site):
    rng = random.Random(1)
    folder = site({}, 'title = "Notes"')
    versions = []
    for files in (many("Old", 20) | {"gone/a.md": page(lastmod="2024-01-01")}, many("New", 24)):
        shutil.rmtree(folder.root / "content")
        versions.append((files, from_nothing(folder.write(files))))
    folder.build()
    killed = 0
    for turn in range(100):
        files, clean = versions[turn % 2]
        shutil.rmtree(folder.root / "content")
        folder.write(files)
        arguments = [TWINMAP[0], "-c", KILL_AT_STEP, str(rng.randint(1, 100)), *command(folder)[3:]]
        killed += subprocess.run(arguments, capture_output=True).returncode == -signal.SIGKILL
        for name, data in published(folder).items():
            assert data in (versions[0][1].get(name), versions[1][1].get(name))
        assert snapshot(folder.build().out) == clean
        if killed == 20:
            break
    assert killed == 20


@needs_posix
def test_no_worker_outlives_a_killed_build(site):
    psutil = pytest.importorskip("psutil")
    if len(psutil.Process().cpu_affinity()) < 2:
        pytest.skip("one core starts no workers")
    with psutil.Popen(command(site(many("Page", 3000))), stdout=subprocess.DEVNULL) as build:
        while not (workers := build.children()):
            assert build.poll() is None
            time.sleep(0.005)
        build.kill()
    _, alive = psutil.wait_procs(workers, timeout=5, callback=None)
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)


@needs_posix
def test_a_disk_that_takes_no_more_leaves_the_last_build_whole(site):
    import resource

    folder = site(many("Old"), 'title = "Notes"')
    before = snapshot(folder.build().out)
    folder.write(many("New") | {"long.md": page("Words and words.\n\n" * 9000, lastmod="2024-01-01")})
    full = subprocess.run(
        command(folder),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000,) * 2),
    )
    assert (full.returncode, "cannot be written" in full.stderr, "Traceback" in full.stderr) == (1, True, False)
    assert snapshot(folder.out) == before
    assert snapshot(folder.build().out) == from_nothing(folder)


# Says when it has to wait for the output folder, and stops before it publishes until a line comes in.
IN_TWO_STEPS = """
import sys
from fasteners import InterProcessLock
from twinmap.build import write
from twinmap.commands.cli import main
acquire, publish = InterProcessLock.acquire, write.publish
InterProcessLock.acquire = lambda lock: acquire(lock, blocking=False) or print("waiting", flush=True) or acquire(lock)
write.publish = lambda *arguments: (print("staged", flush=True), sys.stdin.readline(), publish(*arguments))[-1]
main()
"""


def test_a_second_build_into_one_folder_waits_for_the_first(site):
    one = site(many("One", 30), 'title = "Notes"')
    two = Folder(one.root.with_name("two"), one.out)
    two.write(many("Two", 20) | {"../twinmap.toml": (one.root / "twinmap.toml").read_text()})

    def start(folder):
        arguments = [sys.executable, "-c", IN_TWO_STEPS, *command(folder)[3:]]
        return subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    with start(one) as first:
        assert first.stdout.readline() == "staged\n"
        with start(two) as second:
            said = second.stdout.readline()
            for build in (first, second):
                build.communicate("go\n")
    assert (said, first.returncode, second.returncode) == ("waiting\n", 0, 0)
    assert snapshot(one.out) == from_nothing(two)


# A second thread makes forking unsafe. The script names the way in which each pool of workers starts.
WITH_A_THREAD = """
import multiprocessing, threading
from twinmap import workers
from twinmap.disk import state
from twinmap.build import write
from twinmap.commands.cli import main
from twinmap.sources.markdown import scan
scan.SMALLEST_JOB = write.PAGES_A_JOB = 2
workers.count_cores = lambda: 2
workers.Turn.take = lambda turn, check: 10**9  # in this process alone, so that the workers get every job
get_context = multiprocessing.get_context
multiprocessing.get_context = lambda method: print("pool:", method) or get_context(method)
threading.Thread(target=threading.Event().wait, daemon=True).start()
main()
"""


def test_spawned_workers_give_the_same_bytes_as_forked_ones(site):
    folder = site(many("Page", 90), 'title = "Notes"')
    arguments = [sys.executable, "-c", WITH_A_THREAD, *command(folder)[3:]]
    said = subprocess.run(arguments, check=True, capture_output=True, text=True).stdout
    assert said.count("pool: spawn") == 2  # one to read, and one to render
    assert snapshot(folder.out) == from_nothing(folder)


@needs_posix
def test_a_file_survives_a_change_of_letter_case_on_a_disk_that_ignores_it(site, monkeypatch):
    folder = site({"a.md": "[Sheet](Docs/sheet.pdf)", "Docs/sheet.pdf": "the sheet"})
    folder.build()
    (folder.root / "content/Docs").rename(folder.root / "content/docs")
    second_name, rename = folder.out / "docs", os.rename
    if not second_name.exists():  # this disk minds case, so a link stands in for the folder's second name
        second_name.symlink_to("Docs")
        monkeypatch.setattr(os, "rename", lambda old, new: (new == second_name and new.unlink(), rename(old, new)))
    built = folder.write({"a.md": "[Sheet](docs/sheet.pdf)"}).build()
    assert built.text("/docs/sheet.pdf") == "the sheet"
    assert "Docs" not in os.listdir(folder.out)


def test_the_first_day_of_1970_is_a_date_like_any_other(site):
    folder = site({"old.md": "", "new.md": page(date="2020-01-01")})
    assert folder.build("--now", "1970-01-01").listed == {"/old/"}


@pytest.mark.parametrize("name", ["notes", "notes.txt"])
def test_a_file_and_a_folder_of_one_name_clash_in_every_command(site, name):
    folder = site({"a.md": page(url=f"/{name}/deep/a/"), f"../static/{name}": "file"}, 'static = "static"')
    for said in (folder.refusal(), run("check", folder.root).output):
        assert f"static/{name} and content/a.md would both be at /{name}" in said


DECLARED = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["dependencies"]


@pytest.mark.parametrize("library", [*(re.match(r"[\w-]+", line)[0] for line in DECLARED), "MarkupSafe", "pytest"])
def test_caches_are_tied_to_the_versions_of_our_dependencies_and_theirs(site, monkeypatch, tmp_path, library):
    root = site({}).root
    state.save_cache(root, "test", "key", ["kept"])
    assert list(state.load_cache(root, "test", "key", str)) == ["kept"]
    (tmp_path / f"{library.replace('-', '_')}-999.dist-info").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(state, "code_version", state.code_version.__wrapped__)
    assert list(state.load_cache(root, "test", "key", str)) == (["kept"] if library == "pytest" else [])


def end_abruptly(parent, job):
    if os.getpid() != parent:
        os._exit(1)
    for worker in multiprocessing.active_children():  # or this process could finish every job alone
        worker.join()


def test_a_worker_that_is_killed_gives_an_error(monkeypatch):
    monkeypatch.setattr(workers, "may_spawn", True)
    monkeypatch.setattr(workers, "count_cores", lambda: 2)
    with pytest.raises(Failure, match="worker process"):
        list(workers.spread(end_abruptly, os.getpid(), range(48)))


def test_an_empty_output_name_is_wrong_usage(site):
    assert run("build", site({"a.md": ""}).root, "-o", "").exit_code == 2


@pytest.mark.parametrize("name", ["docs/b.md", "docs/deep/down/b.md"])
def test_building_into_a_folder_of_pages_is_refused_and_drops_none(site, name):
    folder = site({"a.md": "", name: ""})
    inside = Folder(folder.root, folder.root / "content/docs")
    assert "holds some of the site's pages" in inside.refusal("--force")
    assert f"/{name[:-3]}/" in folder.build().listed


def test_a_refused_first_build_leaves_no_marker(site):
    folder = site({"a.md": ""})
    folder.out.mkdir()
    (folder.out / "sitemap.xml").write_text("theirs")
    folder.refusal()
    assert os.listdir(folder.out) == ["sitemap.xml"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs any bytes in a name")
def test_a_site_builds_below_a_folder_whose_name_is_not_text(tmp_path):
    odd = tmp_path / os.fsdecode(b"caf\xe9")
    folder = Folder(odd / "site", odd / "out").write({"a.md": ""})
    folder.commit("2020-01-01")
    assert folder.build("--base-url", folder.base_url).listed == {"/a/"}
    assert "--base-url" in folder.refusal("--base-url", f"{folder.base_url}/{odd.name}")


@pytest.mark.parametrize(("name", "status"), [(".twinmap", 0), ("dates.json", 0), ("templates", 1), ("site", 2)])
def test_a_folder_that_this_user_may_not_read_is_named(site, monkeypatch, name, status):
    folder = site({"a.md": "", "../templates/x.html": ""}, 'templates = "templates"')
    folder.build()
    # Permissions would not stop a test that runs as root.
    monkeypatch.setattr(os, "access", lambda path, mode: os.path.basename(path) != name)
    result = run("build", folder.root, "-o", folder.out)
    assert result.exit_code == status
    assert name in result.output and "read" in result.output
