"""The map for people."""
