"""Secrecy: no word that a Markdown site hides, in any of the ways to hide, is in anything that we publish."""

import random

import pytest
from lxml import html
from secrets_in_markdown import SEEDS, addresses_of, built_files, generated_site, marked_words, served_files


def without_own_text(data):
    """Under trust a page keeps its hidden parts for the owner's scripts, but only where they were written."""
    tree = html.document_fromstring(data)
    for text in tree.xpath("//*[@class='text']"):
        text.drop_tree()
    return html.tostring(tree)


@pytest.mark.parametrize("raw_html", ["sanitize", "trust"])
@pytest.mark.parametrize("seed", range(12 * SEEDS))
def test_nothing_hidden_is_built_or_served_and_all_else_is(client, seed, raw_html):
    made, settings = generated_site(random.Random(seed))
    web = client(made.files, f'{settings}\nraw_html = "{raw_html}"')
    built = built_files(web.folder)
    for published in (built, served_files(web, {*built, *addresses_of(made.files)})):
        assert {address: word for address, word in made.public.items() if word.encode() not in published[address]} == {}
        if raw_html == "trust":
            published = published | {url: without_own_text(published[url]) for url in made.public if url.endswith("/")}
        assert marked_words(published) == {}
