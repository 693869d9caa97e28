"""Judges pages of HTML against the rest of their site, and makes their records."""
