"""The `map` command."""

import os

import click

from ..model.settings import MAX_PAGES
from .arguments import base_url_option


@click.command()
@click.argument("target", metavar="FOLDER_URL_OR_LIST")
@click.option("-o", "--output", metavar="OUT", help="The folder to write into, for a URL or a list.")
@base_url_option
@click.option(
    "--site",
    default=".",
    type=click.Path(exists=True, file_okay=False),
    metavar="SITE",
    help="The folder of twinmap.toml and of the pages' sources. By default the current one.",
)
@click.option(
    "--max-pages",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"For a URL: stop, and write nothing, past this many pages. {MAX_PAGES:,} by default.",
)
@click.option(
    "--force", is_flag=True, help="Replace the site's own sitemap, or accept that most of its pages are gone."
)
def map(target: str, output: str | None, base_url: str | None, site: str, max_pages: int | None, force: bool) -> None:
    """Make both maps for a folder of HTML, a running site or a list of pages.

    Any program may have made the pages. None is changed.
    """
    from msgspec.structs import replace

    from ..disk.paths import relative
    from ..load.built_settings import built_settings
    from .map_summary import run_map, run_map_list

    if os.path.isdir(target):
        if output is not None or max_pages:
            raise click.UsageError("-o and --max-pages are not for a folder, which gets its maps beside its pages")
        return run_map(built_settings(site, base_url, target), target, force)
    url = "" if os.path.isfile(target) else site_address(target)
    if not output:
        raise click.UsageError("the maps of a URL or a list need a folder to be written into, such as -o maps")
    if os.path.exists(output) and not os.path.isdir(output):
        raise click.BadParameter("it is a file, not a folder", param_hint="-o")
    settings = built_settings(site, base_url, output, url)
    if not url:
        if max_pages:
            raise click.UsageError("--max-pages is for a URL")
        entries = dict.fromkeys((relative(os.path.realpath(target), settings.origin.root), *settings.entries))
        return run_map_list(replace(settings, entries=tuple(entries)), output, force)
    return run_map(replace(settings, origin=replace(settings.origin, max_pages=max_pages or MAX_PAGES)), output, force)


def site_address(typed: str) -> str:
    from ..model.addresses import normal, site_at
    from ..model.wording import printable

    if not (url := normal(typed.strip())):
        raise click.UsageError(
            f"{printable(typed)} is no folder or file, nor a URL that starts with http:// or https://"
        )
    if "@" in typed.split("/")[2]:
        raise click.UsageError("leave the password out of the URL, and set TWINMAP_USER and TWINMAP_PASSWORD")
    return site_at(url)
