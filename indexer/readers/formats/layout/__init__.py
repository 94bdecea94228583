"""What formatted files have in common: runs of text, what a reader sees of them, and paragraphs."""
