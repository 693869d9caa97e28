"""Explains a file that is not a page."""

from ..load.settings import FILE
from ..model.names import is_settings_file
from ..model.settings import Settings
from ..model.urls import encode
from ..outputs import Outputs
from .account import Account, Fact, verdict
from .page import map_page_of, sitemap_of


def account_of_generated(outputs: Outputs, url: str) -> Account:
    served = f"at {outputs.site.settings.base_path}{encode(url)}"
    return Account(url, verdict(served, "", sitemap_of(outputs, encode(url)), why="Twinmap generates it"))


def verdict_on_file(outputs: Outputs, url: str, why: str) -> list[Fact]:
    """Of a published file, which the maps may list by itself, as they do a PDF, or as a page's image."""
    site, settings, href = outputs.site, outputs.site.settings, encode(url)
    served = f"at {settings.base_path}{href}"
    if (page := site.pages.get(url)) and page.visibility.on_map:
        return verdict(served, map_page_of(outputs, page), sitemap_of(outputs, href), why=why)
    shown_on = next((page for page, images in site.images.items() if settings.base_url + href in images), "")
    listed = shown_on and sitemap_of(outputs, encode(shown_on))
    remedy = ""
    if url.lower().endswith(".pdf"):
        step = "link to it from a page on the map" if settings.list_pdfs else f"write list_pdfs = true in {FILE}"
        remedy = f"to list it, {step}"
    return verdict(served, "", listed and f"{listed}, as an image of {shown_on}", why=why, remedy=remedy)


def role_of(settings: Settings, path: str) -> str:
    """What Twinmap reads a file or folder as, if that is not as content; else ""."""
    if is_settings_file(path) or path in (settings.origin.file, settings.import_from):
        return "a settings file"
    if path in settings.entries:
        return "a list of pages"
    if path == settings.stylesheet:
        return "the stylesheet, which is published as a part of Twinmap's own"
    if path == settings.logo:
        return "the logo, which is published beside the map"
    if settings.templates and f"{path}/".startswith(f"{settings.templates}/"):
        return "among the templates"
    folders = "", f"{settings.static}/", *settings.content_folders()
    if path.lower() in (f"{folder}robots.txt".lower() for folder in folders):
        return "a source of the rules in /robots.txt"
    return ""
