"""Document to Analysis: normalise, segment, type, fingerprint."""
