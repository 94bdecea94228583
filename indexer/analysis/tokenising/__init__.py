"""Cutting texts into normalised tokens and syllables."""
