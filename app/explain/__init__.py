"""Says what becomes of one file or address, and why."""
