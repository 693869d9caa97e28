"""All that is particular to Hugo."""
