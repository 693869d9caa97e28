"""The one rule for where a site's sitemaps may be."""

import re
from collections.abc import Iterable

from ...model.addresses import normal
from ...model.robots import Robots

MAIN = "sitemap.xml"
USUAL_NAMES = (MAIN, "sitemap_index.xml", "sitemap-index.xml", "sitemap.xml.gz", "sitemap.txt")
# A folder can be listed, so there the generator's other files are found too.
NAMED_LIKE_ONE = re.compile(r"sitemap[\w.-]*\.xml(?:\.gz)?", re.IGNORECASE).fullmatch


def named_sitemaps(robots: Robots, named_by_home: Iterable[str]) -> list[str]:
    """Those that robots.txt or the home page names are the site's own, whatever they are called."""
    return list(dict.fromkeys(filter(None, (*(normal(url) for url, _ in robots.sitemaps), *named_by_home))))
