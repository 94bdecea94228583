"""Reviewing a class: who submitted what, what each shares, and the pages that show it."""
