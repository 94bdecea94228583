"""Joining Vietnamese syllables into words."""
