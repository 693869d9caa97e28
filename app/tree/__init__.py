"""Records in, one immutable Site out. Nothing here reads a file."""
