"""Twinmap: one tree of Markdown, a map for people and sitemaps for crawlers."""
