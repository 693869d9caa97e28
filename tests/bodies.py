"""Renders a body, and reads it."""

from copy import copy

from lxml import html

from twinmap.markdown.body.pipeline import render_body
from twinmap.markdown.surroundings import ALONE


def rendered(text, *, trust=False, around=ALONE, **options):
    """With every link alive."""
    around = copy(around)
    around.trusts_html = trust
    defaults = {"title": "Title", "dialect": "commonmark", "resolve": str, "translate": str, "around": around}
    return render_body(text, **defaults | options)


def find(body, path):
    return html.fragment_fromstring(body.html, create_parent="main").xpath(path)


def text_of(body):
    return find(body, "normalize-space(.)")


def warnings_of(body):
    return [(problem.kind, problem.line) for problem in body.problems]
