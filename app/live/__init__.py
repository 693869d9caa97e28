"""Keeps a Site current while its files change. Nothing here knows of HTTP."""
