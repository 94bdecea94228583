"""All that the rules know of two texts. It is the same whichever text comes first."""

from typing import NamedTuple

_UNSEEN = 2  # facts added to every total, so that one change among few is not yet a pattern


class Changed(NamedTuple):
    """How many facts of one kind stand in another's place, out of how many in the shared text."""

    changed: int = 0
    total: int = 0

    @property
    def share(self) -> float:
        return self.changed / (self.total + _UNSEEN)


class OwnText(NamedTuple):
    """The wording that one text has and the other has nowhere."""

    share: float = 0.0
    """Of the text's length, with room for a new lead."""
    length: int = 0
    """In syllables. Like `share`, it is that of the side with more."""
    in_title: int = 0
    """How many pairs of syllables its title takes from it: the news of a follow-up story."""
    longest: int = 0
    """The longest stretch on either side."""
    on_each_side: int = 0
    """The shorter of the two sides' longest stretches."""
    other_stories: bool = False
    """In one place each tells something else, as two notes above one footer or in one site's menus do."""


class Titles(NamedTuple):
    """What the titles say, where both texts have one."""

    other_subject: bool = False
    """They are worded alike, but for a name or a reversed meaning."""
    other_number: bool = False
    unrelated: bool = False
    """Neither is told by the other's title or text."""


class PairFeatures(NamedTuple):
    """A feature that no rule would reach, in a pair that shares too little, is left at its default."""

    identical: bool = False
    """The same syllables, once normalised."""
    unread: bool = False
    """Part of a file could not be read, and the files are not the same byte for byte."""
    has_passages: bool = False
    is_chance: bool = False
    """They share less than a clause."""
    is_contained: bool = False
    """Nearly all of the shorter lies in the longer."""

    length: int = 0
    """The longer text's syllables, without ignored text and boilerplate."""
    length_ratio: float = 1.0
    word_for_word: float = 0.0
    """The share of syllables that the other text has in the same place, on the side with less."""
    beyond_boilerplate: float = 1.0
    """The same share, of what is not widely held."""
    own_text: OwnText = OwnText()

    edits: int = 0
    """The places where they differ in more than a number's format or a credit."""
    numbers: Changed = Changed()
    numbers_added: int = 0
    """The places where one has a number and the other none, as a score stands for `vs`."""
    other_dates: bool = False
    """Each has a date that the other has nowhere."""
    names: Changed = Changed()
    reversals: int = 0
    """Negations, opposites and other signs."""
    titles: Titles = Titles()
