"""Every number that a verdict depends on. Lengths are in syllables."""

PHRASE = 8
"""The shortest note that a text may open with."""
CLAUSE = 12
"""Less is no text of its own, and no copy."""
SENTENCE = 30
"""In a shorter text, any edit may change the meaning."""
PARAGRAPH = 90
"""Longer than a teaser or a lead."""
NOTICE = 100
"""In a shorter text, every fact matters to the letter."""
PAGE = 400
"""Too much to lose, however long the rest is."""

SAME_WORDING = 0.65
"""The share of a text that is word for word in an edited copy. With less, it was rewritten."""
SAME_FRAME = 0.25
"""The same share for a market report, which refills a few paragraphs and adds a new comment."""
OWN_TEXT = 0.13
LEAD = 50
"""Real reprints add less than `OWN_TEXT` of their length plus `LEAD`: a new lead, teasers, a closing line."""
RETOLD = 0.25
"""A lead or a title has at least this share of its pairs of syllables in the article that it tells of."""
OWN_NEWS = 0.1
HEADLINED = 3
"""Less is allowed in a whole paragraph, or where the title takes `HEADLINED` pairs of syllables from it."""

# Of the facts in the shared text, how many must change. A reprint corrects one number in many, and restyles
# more of its names. A follow-up story updates figures too, so a loose frame asks for more.
OTHER_NUMBERS = 0.15
OTHER_NAMES = 0.25
REFILLED = 0.4
MANY_NUMBERS = 5
POINTED = 0.3
"""Where this share of all the edits are of one kind, they were the point of editing."""
