"""Gets the answer at an address, from a folder or from a server."""
