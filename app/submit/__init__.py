"""Tells IndexNow which pages were added, changed or removed."""
