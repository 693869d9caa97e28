"""A page's header in, fields out."""
