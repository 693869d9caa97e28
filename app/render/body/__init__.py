"""Turns the Markdown of one page into safe HTML."""
