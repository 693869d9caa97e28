"""Files in, one immutable Site out."""
