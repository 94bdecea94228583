"""Writing documents into an index, and looking after it."""
