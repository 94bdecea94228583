"""Files that hold one document each."""
