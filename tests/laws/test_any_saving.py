"""Any saving: a list of pages gives the same maps however a spreadsheet saves it, and a bad row is named."""

import csv
import io
import json
import random

import pytest
from secrets_in_markdown import SEEDS, marked_words
from sites import Built, run, snapshot

BASE = "https://example.org"
TEXTS = ["Tea", "Tea, green; or black", 'A "fine" | cup', "Чай <b>&amp;", "url", "Two\nlines", "12,5", "=1+1", "# 1"]
NAMES = ["tea", "чай", "a,b", "a;b", "two words", "item?id=5"]

pytestmark = pytest.mark.parametrize("seed", range(25 * SEEDS))


def generated_rows(rng):
    choices = {
        "title": TEXTS,
        "description": TEXTS,
        "lastmod": ["2025-03-04", "2025-03-04 09:30", ""],
        "priority": ["0.5", ""],
        "sitemap": ["true", "FALSE", ""],
        "translation_key": [""],
    }
    columns = rng.sample(sorted(choices), rng.randint(0, len(choices)))
    urls = [f"{BASE}/{rng.choice(['', 'shop/'])}{number}{rng.choice(NAMES)}" for number in range(rng.randint(1, 12))]
    return [{"url": url} | {name: rng.choice(choices[name]) for name in columns} for url in urls]


def saved(rng, rows):
    """The text of the file, and the line of each row."""
    columns = [*rows[0], *rng.choice([[], ["Notes"]])]
    rng.shuffle(columns)
    file, lines = io.StringIO(), []
    separator, quoting = rng.choice(",;\t|"), rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    if len(columns) == 1:
        separator = ","  # nothing would show any other
    writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator="\n")
    writer.writerows(rng.choice([[], [["Our pages, 2025"], []], [["Export", "today"], ["Rows", len(rows)]]]))
    spell, end = (
        rng.choice([str, str.upper, str.title, lambda name: name.replace("_", " ") + " "]),
        rng.choice([[], [""]]),
    )
    writer.writerow([*map(spell, columns), *end])
    for row in rows:
        writer.writerows(rng.choice([[], [], [[]], [[""] * len(columns)]]))
        lines.append(file.getvalue().count("\n") + 1)
        writer.writerow([*(row.get(name, "secret") for name in columns), *end])
    return rng.choice(["", "\ufeff"]) + file.getvalue().replace("\n", rng.choice(["\n", "\r\n", "\r"])), lines


def mapped(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return run("map", folder / name, "-o", folder / f"{name}-maps", "--site", folder), folder / f"{name}-maps"


def test_any_saving_gives_the_same_maps_and_no_other_column_shows(tmp_path, seed):
    rows = generated_rows(rng := random.Random(seed))
    clean, clean_out = mapped(tmp_path, "clean.json", json.dumps(rows))
    other, other_out = mapped(tmp_path, rng.choice(["a.csv", "a.tsv", "a.txt", "A.CSV"]), saved(rng, rows)[0])
    assert (clean.exit_code, other.exit_code) == (0, 0), other.output
    assert snapshot(other_out) == snapshot(clean_out)
    built = Built(other_out, BASE)
    assert set(built.on_map()) == {built.path(row["url"]) for row in rows}
    assert built.listed == {built.path(row["url"]) for row in rows if row.get("sitemap") != "FALSE"}
    assert marked_words(snapshot(other_out)) == {}


def test_a_bad_row_is_named_by_its_line_and_nothing_is_written(tmp_path, seed):
    rows = [row | {"date": ""} for row in generated_rows(random.Random(seed))]
    rows.insert(0, rows[0] | {"url": f"{BASE}/first"})
    rng = random.Random(seed)
    at = rng.randrange(1, len(rows))
    rows[at] |= rng.choice([{"date": "03/04/2025"}, {"date": "45000"}, {"url": "tea"}, {"url": "https://example.com/"}])
    text, lines = saved(rng, rows)
    for name, data, line in (("a.csv", text, lines[at]), ("a.json", json.dumps(rows).replace("{", "\n{"), at + 2)):
        result, out = mapped(tmp_path, name, data)
        assert (result.exit_code, out.exists(), result.output.count("error:")) == (1, False, 1)
        assert f"{name}:{line}: error:" in result.output
