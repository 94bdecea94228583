"""Keeping an index in step with the user's own, with a story id for each document."""
