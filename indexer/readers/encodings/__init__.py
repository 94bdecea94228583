"""Bytes to text, and the mending of text that was decoded wrongly."""
