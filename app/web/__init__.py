"""Answers HTTP requests from a live site."""
