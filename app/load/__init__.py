"""Reads the settings, runs the sources and hands their records to the tree."""
