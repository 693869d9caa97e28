"""Judges robots.txt, each sitemap, and their entries."""
