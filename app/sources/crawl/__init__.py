"""Reads the pages of a folder or a server, and follows their links."""
