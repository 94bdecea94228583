"""Sorting an index's documents into topics with k-means."""
