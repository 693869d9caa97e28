"""Random trees of pages, made in memory so that they can be large."""

import random
from datetime import date, timedelta

from twinmap.model.content import Content, Listing
from twinmap.model.records import PLAIN, Label, Placement, Record, Switches, Traits
from twinmap.model.settings import MapSettings, Origin, Settings
from twinmap.model.site import Options
from twinmap.tree.assemble import assemble

TRAITS = [PLAIN] * 40 + [Traits(Switches(draft=True)), Traits(Switches(noindex=True)), Traits(Switches(sitemap=False))]


def random_records(seed, pages):
    """Folders of very uneven width and depth: chains, bushes and long runs, with and without index files."""
    rng = random.Random(seed)
    width, run = rng.choice((1, 2, 3, 8, 40, 75, 150)), rng.choice((0, 1, 3, 20, 101, 900))

    def fill(folder, budget):
        if rng.random() < 0.8:
            traits = Traits(textbook=True) if rng.random() < 0.1 else PLAIN
            yield record(f"{folder}_index.md", title=f"Section {rng.random():.6f}", traits=traits)
            budget -= 1
        is_last = budget < 3 or folder.count("/") > 60 or (folder.count("/") > 1 and rng.random() < 0.05)
        leaves = budget if is_last else min(budget, rng.randint(0, run))
        days = rng.choice((0, 0, 3, 400, 4000))
        for number in range(leaves):
            day = str(date(2015, 1, 1) + timedelta(rng.randrange(days))) if days else ""
            yield record(f"{folder}p{number}.md", title=f"Page {number}", date=day, traits=rng.choice(TRAITS))
        weights = [rng.random() ** rng.choice((0, 1, 6)) for _ in range(rng.randint(1, width))]
        for number, weight in enumerate(weights):
            if share := int((budget - leaves) * weight / sum(weights)):
                yield from fill(f"{folder}s{number}/", share)

    return [record("content/about.md", title="About"), *fill("content/", pages)]


def site_of(records, cap=100, maps_only=False, **settings):
    settings = Settings(
        "https://example.org", "Test", content="content", map=MapSettings(cap), origin=Origin("/"), **settings
    )
    return assemble(Content(settings, {each.path: each for each in records}, Listing()), Options(maps_only), 2e9)


def record(path, title="", **placement):
    return Record(path, Placement(**placement), Label(title), has_body=True)
