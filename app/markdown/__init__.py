"""Markdown in, HTML or a summary out."""
