"""Rules for text of any source: its letters, its plain form, its patterns, and the parts that its author hid."""
