"""Runs `map`, and says what it left out and what is still to be done."""

import os
import time
from typing import TYPE_CHECKING

import click

from .. import garbage_collector
from ..build.add_maps import Mapped, add_maps
from ..model.settings import Settings
from ..model.wording import counted, printable
from ..sources.html.links import spellings
from .summary import first_few, show_built
from .terminal import progress

if TYPE_CHECKING:
    from ..outputs import Outputs


def run_map(settings: Settings, output: str, force: bool, now: float | None = None) -> None:
    started = time.perf_counter()
    with garbage_collector.paused(), progress() as advance:
        mapped = add_maps(settings, force=force, now=now, advance=advance)
        garbage_collector.leave_for_exit(mapped)
    crawled = mapped.crawled
    more = f"\n  requests  {crawled.requests:,}" if crawled else ""
    show_built("Mapped", f"{crawled.base} into {output}" if crawled else output, mapped.built, started, more)
    show_left_out(mapped)
    settings = mapped.folder.site.settings
    if crawled:
        ours = {url[1:] for url in mapped.built.outputs.crawler_urls()}
        replaced = ", ".join(name for name in mapped.folder.old_sitemap.files if name in ours)
        show_uploads(mapped.built.outputs, output, replaced and f"They take the place of the site's own {replaced}.")
    elif not mapped.folder.site.options.host_pages:
        click.echo(
            f"The map stands alone at {settings.base_url}{settings.map.path}. Link to it from your menu, or give the\n"
            "site a page at that address with a paragraph of only [twinmap], and the map will fill it."
        )


def run_map_list(settings: Settings, output: str, force: bool) -> None:
    from ..build.map_list import map_list

    started = time.perf_counter()
    with garbage_collector.paused(), progress() as advance:
        built = map_list(settings, force=force, advance=advance)
        garbage_collector.leave_for_exit(built)
    show_built("Mapped", f"{settings.entries[0]} into {output}", built, started)
    if waiting := sorted(page.record.placement.address for page in built.outputs.site.unserved.values()):
        click.echo(f"Left out, as its own date or its section's has not come: {first_few(waiting)}")
    note = "If the site has a robots.txt, keep it, and add the Sitemap line of this one to it."
    show_uploads(built.outputs, output, "" if built.outputs.site.options.owners_robots else note)


def show_left_out(mapped: Mapped) -> None:
    folder, crawled = mapped.folder, mapped.crawled
    by_reason: dict[str, list[str]] = {}
    for file, reason in folder.left_out.items():
        by_reason.setdefault(reason.why, []).append(f"/{spellings(file)[0]}" if crawled else file)
    if by_reason:
        name = "URL" if crawled else "FILE"
        click.echo(f"Left out {counted(len(folder.left_out), 'page')}; twinmap explain {name} gives the remedy")
    for why, files in sorted(by_reason.items(), key=lambda group: -len(group[1])):
        click.echo(f"  {why}: {first_few(files)}")
    if crawled and crawled.given_up:
        shapes = sorted(crawled.given_up, key=crawled.given_up.__getitem__, reverse=True)
        count = sum(crawled.given_up.values())
        click.echo(f"Passed over {counted(count, 'URL')} like others that led to nothing new: {first_few(shapes)}")
    if links := folder.old_sitemap.lastmods:
        lost = mapped.lost()
        if crawled:
            click.echo(f"The site's own sitemap lists {counted(len(links), 'URL')}, and ours lacks {lost.total():,}")
        else:
            click.echo(f"The old sitemap listed {counted(len(links), 'URL')}, and the new one loses {lost.total():,}")
        for why, count in lost.most_common():
            click.echo(f"  {why}: {count:,}")
    if not crawled and (
        gone := [name for name in folder.old_sitemap.files if f"/{name}" not in mapped.built.outputs.crawler_urls()]
    ):
        click.echo(f"Removed {first_few(gone)}, which it replaces; to keep one, name it in extra under [sitemap]")


def show_uploads(outputs: "Outputs", output: str, note: str) -> None:
    settings = outputs.site.settings
    names = [settings.map.path[1:], *(url[1:] for url in outputs.crawler_urls())]
    names += (page.url[1:] for page in outputs.site.options.host_pages if not page.url.startswith(settings.map.path))
    names += (url[1:] for url in outputs.site.redirects)
    click.echo(
        f"Upload these from {printable(os.path.join(output, ''))} to {settings.base_url}/: {first_few(names, 8)}"
    )
    if note:
        click.echo(printable(note))
    click.echo(f"Then link to {settings.base_url}{settings.map.path} from your menu.")
