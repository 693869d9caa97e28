"""Finds and reads the sitemaps that a site already has."""
