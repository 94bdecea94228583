"""Measuring how alike two texts' words are."""
