"""Writes the outputs into a folder."""
