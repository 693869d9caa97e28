"""Reads a rendered body."""

from lxml import html


def find(body, path):
    return html.fragment_fromstring(body.html, create_parent="main").xpath(path)


def text_of(body):
    return find(body, "normalize-space(.)")


def warnings_of(body):
    return [(problem.kind, problem.line) for problem in body.problems]
