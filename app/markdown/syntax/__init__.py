"""What CommonMark lacks or misreads. Each module finds one kind in the text that the parser left, as edits."""
