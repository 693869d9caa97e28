"""All that is particular to mdBook."""
