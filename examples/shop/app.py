"""A tea shop with its products in SQLite and its guides in Markdown. Run it here with: flask run"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from flask import Flask, abort, render_template, url_for

from twinmap import Entry, Twinmap

app = Flask(__name__)
app.config["TWINMAP_BASE_URL"] = os.environ.get("BASE_URL", "http://127.0.0.1:5000")
maps = Twinmap(app, site="site", template="map.html", refresh_every=600)

DATABASE = Path(os.environ.get("DATABASE", Path(app.instance_path, "shop.db")))
if not DATABASE.exists():
    DATABASE.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(DATABASE)) as new:
        new.executescript(Path(app.root_path, "teas.sql").read_text("utf-8"))


def query(sql: str, *values: str) -> list[sqlite3.Row]:
    with closing(sqlite3.connect(DATABASE)) as database:
        database.row_factory = sqlite3.Row
        return database.execute(sql, values).fetchall()


@maps.source
def pages() -> Iterator[Entry]:
    yield Entry(url_for("home"), "Tea shop", "Loose-leaf tea, and how to brew it.")
    yield Entry(url_for("teas"), "Teas", "Everything that we sell.")
    for row in query("SELECT * FROM teas"):
        yield Entry(url_for("tea", slug=row["slug"]), row["name"], row["summary"], lastmod=row["updated"])


@app.get("/")
def home() -> str:
    return render_template("page.html", title="Tea shop", text="Loose-leaf tea, and how to brew it.")


@app.get("/teas/")
def teas() -> str:
    return render_template("page.html", title="Teas", teas=query("SELECT * FROM teas ORDER BY name"))


@app.get("/teas/<slug>")
def tea(slug: str) -> str:
    rows = query("SELECT * FROM teas WHERE slug = ?", slug) or abort(404)
    return render_template("page.html", title=rows[0]["name"], text=rows[0]["summary"])
