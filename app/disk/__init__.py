"""Reading files, and keeping Twinmap's own state."""
