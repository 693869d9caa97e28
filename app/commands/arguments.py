"""The arguments that several commands share."""

import click

site_argument = click.argument("site", default=".", type=click.Path(exists=True, file_okay=False))
base_url_option = click.option("--base-url", metavar="URL", help="The site's public address, in place of base_url.")
built_option = click.option(
    "--built",
    type=click.Path(exists=True, file_okay=False),
    metavar="FOLDER",
    help="A folder of HTML that twinmap map reads. By default the last one, if the site was last mapped that way.",
)


def split_at_commas(_context: click.Context, _option: click.Parameter, typed: tuple[str, ...]) -> list[str]:
    return [value.strip() for each in typed for value in each.split(",")]


ignore_option = click.option(
    "--ignore",
    "ignored",
    multiple=True,
    metavar="KIND",
    callback=split_at_commas,
    help="Leave out the warnings of a kind, as --format json names it.",
)
