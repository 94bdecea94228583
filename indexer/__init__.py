"""Find duplicated and reused text, Vietnamese first."""
