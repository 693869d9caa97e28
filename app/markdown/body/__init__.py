"""Turns the Markdown of one page into safe HTML."""

from ..anchors import anchor
from .links import line_of
from .pipeline import render_body
from .records import MESSAGES, Body, Heading, Reference

__all__ = ["MESSAGES", "Body", "Heading", "Reference", "anchor", "line_of", "render_body"]
