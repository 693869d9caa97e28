"""Adds the maps to another Flask application."""
