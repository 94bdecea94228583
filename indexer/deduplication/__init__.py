"""Sorting a corpus into documents to keep and their copies."""
