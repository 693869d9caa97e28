"""A small Django project, which is its own app too."""
