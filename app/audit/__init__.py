"""Judges anyone's sitemap from outside."""
