"""Reads other generators' settings as our own."""
