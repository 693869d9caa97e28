"""What the maps need from a page's text, found without rendering it."""
