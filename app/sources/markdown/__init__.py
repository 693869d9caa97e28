"""Markdown files as records."""
