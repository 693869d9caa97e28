"""A Site in, bytes out, with no Flask and no clock."""
