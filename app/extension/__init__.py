"""Adds the maps to another application: one core that knows no framework, and an adapter for each."""
