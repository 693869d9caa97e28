"""The index that the search box fetches."""
