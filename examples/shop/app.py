"""A tea shop with its products in SQLite, its guides in Markdown, and one map of both."""

import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

import click
from flask import Flask, abort, g, render_template, url_for

from twinmap import Entry, Twinmap

app = Flask(__name__)
app.config["TWINMAP_BASE_URL"] = os.environ.get("BASE_URL", "http://127.0.0.1:5000")
maps = Twinmap(app, site="site", template="map.html", refresh_every=600)

DATABASE = Path(app.instance_path, "teas.db")
if not DATABASE.exists():
    DATABASE.parent.mkdir(exist_ok=True)
    new = sqlite3.connect(DATABASE)
    new.executescript(Path(app.root_path, "teas.sql").read_text("utf-8"))
    new.close()


def query(sql: str, *values: str) -> list[sqlite3.Row]:
    """A source runs in an application context of its own, so it gets its own connection, as a request does."""
    if "database" not in g:
        g.database = sqlite3.connect(DATABASE, isolation_level=None)
        g.database.row_factory = sqlite3.Row
    return g.database.execute(sql, values).fetchall()


@app.teardown_appcontext
def close_database(fault: BaseException | None) -> None:
    if database := g.pop("database", None):
        database.close()


@maps.source
def catalogue() -> Iterator[Entry]:
    for row in query("SELECT * FROM kinds"):
        yield Entry(url_for("kind", slug=row["slug"]), row["name"], row["summary"], order=row["position"])
    for row in query("SELECT * FROM teas WHERE on_sale"):
        # A tea's address does not name its kind, so `parent` puts it there on the map.
        path, parent = url_for("tea", slug=row["slug"]), url_for("kind", slug=row["kind"])
        yield Entry(path, row["name"], row["summary"], lastmod=row["updated"], parent=parent)


@app.get("/")
@maps.page("Leaf & Kettle", "Loose-leaf tea, and how to brew it.")
def home() -> str:
    return render_template("home.html", teas=query("SELECT * FROM teas WHERE on_sale ORDER BY updated DESC LIMIT 3"))


@app.get("/teas/")
@maps.page("Teas", "Everything that we sell.", order=1)
def teas() -> str:
    rows = query("SELECT * FROM teas WHERE on_sale ORDER BY name")
    return render_template("teas.html", kinds=query("SELECT * FROM kinds ORDER BY position"), teas=rows)


@app.get("/teas/<slug>/")
def kind(slug: str) -> str:
    (row,) = query("SELECT * FROM kinds WHERE slug = ?", slug) or abort(404)
    rows = query("SELECT * FROM teas WHERE on_sale AND kind = ? ORDER BY name", slug)
    return render_template("kind.html", kind=row, teas=rows)


@app.get("/tea/<slug>")
def tea(slug: str) -> str:
    (row,) = query("SELECT * FROM teas WHERE on_sale AND slug = ?", slug) or abort(404)
    return render_template("tea.html", tea=row)


@app.errorhandler(404)
def not_found(fault: Exception) -> tuple[str, int]:
    return render_template("404.html"), 404


@app.cli.command()
@click.argument("slug")
def withdraw(slug: str) -> None:
    """Take a tea off sale, and so off both maps of the running shop."""
    if not query("UPDATE teas SET on_sale = FALSE WHERE slug = ? RETURNING slug", slug):
        raise click.ClickException(f"there is no tea called {slug}")
    maps.refresh()
