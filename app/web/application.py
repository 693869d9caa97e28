"""The Flask application that serves a site."""

import os
import time

from flask import Flask, Response, request

from ..outputs import NOT_FOUND, File, Output
from .live import LiveSite
from .responses import respond
from .routes import file_response, headers_for, locate, redirect_of


def create_app(
    site: str | os.PathLike[str] = ".", base_url: str | None = None, *, follow: bool = True, own_url: str = ""
) -> Flask:
    live = LiveSite(site, base_url, own_url, False)
    app = Flask("twinmap", static_folder=None)
    app.url_map.merge_slashes = False

    def answer(path: object = "") -> Response:
        environ, now, edition = request.environ, time.time(), live.edition
        url, is_misspelled = locate(edition, environ) or ("", False)
        if moved := redirect_of(edition, environ, url, is_misspelled):
            return moved
        output = edition.outputs.get(url or NOT_FOUND)
        if output and (isinstance(output, File) or url in edition.site.files):
            return file_response(edition, environ, url, output, now) or Response(status=404)
        assert isinstance(output, Output)
        item = edition.render(url or NOT_FOUND, output)
        return respond(environ, item.answer, now, headers_for(edition, environ, url), 200 if url else 404)

    app.add_url_rule("/", view_func=answer)
    app.add_url_rule("/<path:path>", view_func=answer)
    app.register_error_handler(404, answer)
    return app
