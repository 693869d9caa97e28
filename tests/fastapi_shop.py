"""A small FastAPI application, whose products come from an async source."""

import asyncio
import os
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse

from twinmap import Entry
from twinmap.asgi import Twinmap

BASE_URL = os.environ.get("BASE_URL", "https://example.org")


@asynccontextmanager
async def lifespan(app):
    app.state.loop = asyncio.get_running_loop()
    yield


app = FastAPI(lifespan=lifespan)
maps = Twinmap(app, base_url=BASE_URL)


@maps.source
async def products():
    assert asyncio.get_running_loop() is app.state.loop  # as a pool of connections insists
    yield Entry(app.url_path_for("page"), "Shop")
    for number in range(300):
        await asyncio.sleep(0)
        yield Entry(app.url_path_for("product", number=number), f"Product {number}", lastmod="2025-03-04")


@app.get("/", response_class=HTMLResponse)
@app.get("/products/{number}", name="product", response_class=HTMLResponse)
async def page(request: Request, number: int = 0):
    canonical, to_map = BASE_URL + request.url.path, request.url_for("twinmap").path
    return f'<title>{number}</title><link rel="canonical" href="{canonical}"><a href="{to_map}">Site map</a>'
