"""Deciding which kind of copy one text is of another."""
