"""The values that every other folder shares. Nothing here reads a file."""
