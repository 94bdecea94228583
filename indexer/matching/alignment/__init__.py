"""Finding the passages that two texts share."""
