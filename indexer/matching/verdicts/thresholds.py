"""What verdicts and passages are measured against. Lengths are in syllables."""

CLAUSE = 12
"""Less is no text of its own, and no copy."""
SENTENCE = 30
SHORT = 100
"""In a shorter text, every word counts."""

ALIKE = 0.65
"""The share of each text that is word for word the other's, where two are filled from one template."""
SAME_FRAME = 0.25
"""With less of the longer text aligned, a pair only shares passages, and is not measured."""
