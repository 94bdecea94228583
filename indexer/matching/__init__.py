"""Two analyses to a Match: weights, distances, passages, verdict. Pure, with no I/O."""
