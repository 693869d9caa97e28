"""Finds every problem of a site in one run, and writes nothing."""
