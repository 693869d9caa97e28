import os
import shutil
import subprocess
import sys
import zipfile

from sites import PROJECT


def test_a_wheel_holds_all_that_a_build_needs(site, tmp_path):
    source, unpacked = tmp_path / "source", tmp_path / "unpacked"
    for name in ("app", "templates", "static"):
        shutil.copytree(PROJECT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, source)
    script = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", script], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(unpacked)

    for name, package in (("app", "twinmap"), ("templates", "twinmap/templates"), ("static", "twinmap/static")):
        files = [file.relative_to(source / name) for file in (source / name).rglob("*") if file.is_file()]
        assert [file for file in files if not (unpacked / package / file).exists()] == []

    folder = site({"a.md": "# A", "a.ru.md": "# А"}, 'languages = ["en", "ru"]')
    script = f"import twinmap.commands.cli as cli; assert cli.__file__.startswith({str(unpacked)!r}); cli.main()"
    command = [sys.executable, "-c", script, "build", folder.root, "-o", folder.out]
    subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(unpacked)}, check=True, capture_output=True
    )
    assert "Карта сайта" in (folder.out / "map/ru/index.html").read_text("utf-8")
    assert (folder.out / "map/twinmap.css").stat().st_size > 1000
