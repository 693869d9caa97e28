"""A small running site, and the command that maps it."""

from html_folders import html
from sites import Built, run, snapshot

NAMES = ["/alpha/", "/beta/", "/gamma/", "/delta/", "/pi/", "/zeta/", "/eta/", "/theta/", "/iota/", "/kappa/"]
NOINDEX = '<meta name="robots" content="noindex">'


class Running:
    """A server with a home page that links to ten others."""

    def __init__(self, server, root):
        self.server, self.routes, self.root, self.out = server, server.routes, root, root / "maps"
        self.routes |= {path: html(path.strip("/").title()) for path in NAMES}
        self.link()

    def link(self, *links):
        self.routes["/"] = html("Home", links=[*NAMES, *links])

    def run(self, *options):
        self.server.asked.clear()
        self.server.statuses.clear()
        return run("map", self.server.url, "-o", self.out, "--site", self.root, *options)

    def map(self, *options):
        result = self.run(*options)
        assert result.exit_code == 0, result.output
        return Built(self.out, self.server.url, result.output)

    def refusal(self, *options):
        before, result = self.maps(), self.run(*options)
        assert result.exit_code == 1, result.output
        assert self.maps() == before
        return result.output

    def maps(self):
        return {name: data for name, data in snapshot(self.out).items() if name[0] != "."}


def post(title, category, links=()):
    marks = f'<a rel="category tag" href="/category/{category.lower()}/">{category}</a>'
    return html(title, marks, links=links)


def listing(title, paths, links=()):
    teasers = "".join(f'<article><h2><a href="{path}">{path}</a></h2></article>' for path in paths)
    anchors = "".join(f'<a href="{link}">More</a>' for link in links)
    return f"<title>{title}</title><main><h1>{title}</h1>{teasers}{anchors}</main>"
