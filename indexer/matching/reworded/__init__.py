"""Finding the passages that say the same in other words."""
