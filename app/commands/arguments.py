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
