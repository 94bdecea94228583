"""Which outlet reprints which."""
