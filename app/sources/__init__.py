"""Everything that yields records, and the other files of a site that are read."""
