"""A tea shop with its products in SQLite and its guides in Markdown.

Run it here with `flask run`. After changing the database, run `flask twinmap refresh`.
`flask twinmap explain /teas/sencha` says where a page is listed.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from flask import Flask, abort, render_template, request, url_for

from twinmap import Entry, Twinmap

app = Flask(__name__)
app.config["TWINMAP_BASE_URL"] = os.environ.get("BASE_URL", "http://127.0.0.1:5000")
maps = Twinmap(app, site="site", template="map.html", refresh_every=600)

DATABASE = Path(os.environ.get("DATABASE", Path(app.instance_path, "teas.db")))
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
    for (kind,) in query("SELECT DISTINCT kind FROM teas"):
        yield Entry(url_for("teas", kind=kind), f"{kind.capitalize()} teas", f"All our {kind} teas.")
    for row in query("SELECT * FROM teas"):
        path, parent = url_for("tea", slug=row["slug"]), url_for("teas", kind=row["kind"])
        yield Entry(path, row["name"], row["summary"], lastmod=row["updated"], parent=parent)


@app.get("/")
@maps.page("Tea shop", "Loose-leaf tea, and how to brew it.")
def home() -> str:
    return render_template("page.html", title="Tea shop", text="Loose-leaf tea, and how to brew it.")


@app.get("/teas/")
@maps.page("Teas", "Everything that we sell.")
def teas() -> str:
    kind = request.args.get("kind", "")
    rows = query("SELECT * FROM teas WHERE ? IN ('', kind) ORDER BY name", kind) or abort(404)
    return render_template("page.html", title=f"{kind} teas".strip().capitalize(), teas=rows)


@app.get("/teas/<slug>")
def tea(slug: str) -> str:
    rows = query("SELECT * FROM teas WHERE slug = ?", slug) or abort(404)
    return render_template("page.html", title=rows[0]["name"], text=rows[0]["summary"])
