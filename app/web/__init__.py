"""Serves the outputs with Flask."""
