"""All that is particular to MkDocs."""
