"""Reads each page of built HTML alone, into facts."""
