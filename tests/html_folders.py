"""Makes small folders of HTML, and maps them."""

from sites import Built, run

BASE = "https://example.org"


def html(title, body="", head="", lang="en", links=()):
    """A page whose one paragraph names it."""
    anchors = "".join(f'<li><a href="{link}">{link}</a>' for link in links)
    text = f"<h1>{title}</h1><p>All that a reader should know of {title}, in a few words.</p>{body}<ul>{anchors}</ul>"
    return f'<!doctype html><html lang="{lang}"><meta charset="utf-8"><title>{title}</title>{head}<main>{text}</main>'


def linked(pages, **home):
    """The pages, with a home page that links to each."""
    return {"index.html": html("Home", links=pages, **home), **pages}


def urlset(*paths, base=BASE):
    urls = "".join(f"<url><loc>{base}{path}</loc></url>" for path in paths)
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'


class HtmlFolder:
    def __init__(self, root):
        self.root, self.out = root, root / "public"

    def write(self, files):
        """Names are from the built folder, so "../x" lies in the site's."""
        self.out.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (self.out / name).parent.mkdir(parents=True, exist_ok=True)
            (self.out / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def run(self, *options, base_url=BASE):
        return run("map", self.out, "--site", self.root, *options, *(["--base-url", base_url] if base_url else []))

    def map(self, *options, base_url=BASE):
        result = self.run(*options, base_url=base_url)
        assert result.exit_code == 0, result.output
        return Built(self.out, base_url or BASE, result.output)

    def refusal(self, *options, base_url=BASE):
        result = self.run(*options, base_url=base_url)
        assert result.exit_code == 1, result.output
        return result.output
