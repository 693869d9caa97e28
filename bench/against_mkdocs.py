"""A full build in the python-markdown dialect, beside MkDocs with its default theme and the same extensions.

Give a folder of Markdown to use in place of the generated one.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import TWINMAP, in_turn, remove, row
from sites import BASE_URL, make_site

EXTENSIONS = (
    "abbr admonition attr_list def_list footnotes md_in_html tables toc pymdownx.betterem pymdownx.caret "
    "pymdownx.highlight pymdownx.inlinehilite pymdownx.keys pymdownx.mark pymdownx.superfences pymdownx.tilde "
    "pymdownx.blocks.admonition pymdownx.blocks.details pymdownx.blocks.tab"
)

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        site, out = Path(folder, "site"), Path(folder, "out")
        if sys.argv[1:]:
            shutil.copytree(sys.argv[1], site / "content")
        else:
            make_site(site, 300)
            (site / "twinmap.toml").unlink()
            for index in list(site.rglob("_index.md")):
                index.rename(index.with_name("index.md"))
        config = f"site_name: Benchmark\nsite_url: {BASE_URL}\ndocs_dir: content\nmarkdown_extensions:\n"
        (site / "mkdocs.yml").write_text(config + "".join(f"  - {name}\n" for name in EXTENSIONS.split()))

        def clean() -> None:
            remove(out, site / ".twinmap")

        mkdocs = [TWINMAP.with_name("mkdocs"), "build", "-q", "-f", site / "mkdocs.yml", "-d", out / "theirs"]
        mine, theirs = in_turn([[TWINMAP, "build", site, "-o", out / "ours"], mkdocs], clean)
        row("Pages", "Twinmap, s", "MkDocs, s", "Ratio", "Twinmap, CPU s", "MkDocs, CPU s")
        row(len(list(site.rglob("*.md"))), mine[0], theirs[0], f"{theirs[0] / mine[0]:.1f}x", mine[1], theirs[1])
