"""URLs and feeds."""
