"""Giving each document a story id, one document at a time, with no regrouping.

A document's story id is in its metadata. A story that has ever had two members also has a roster in the
index's state, with its members in the order in which they came. The first that is left is its lead.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from enum import IntEnum
from hashlib import blake2b

from indexer.deduplication.options import is_same_story
from indexer.document import Document
from indexer.matching.answers import compare_documents
from indexer.matching.options import Evidence
from indexer.results import Answer, Match
from indexer.sync.mirror import Mirror

STORY = "_story_id"
RULE = "_story_rule"
"""Stands for the options under which the story was found, where they are not the defaults."""
STORY_ID = re.compile("s-[0-9a-f]{16}")


class Tie(IntEnum):
    """How a document is like another, the closest first."""

    EXACT = 0
    NEAR = 1
    EDITED = 2


Roster = dict[str, int]
"""Each member's tie to the lead that it joined."""


def digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=8).hexdigest()


def new_story(*seed: object) -> str:
    """Not random, so that a dry run, a repeated run and an index made anew all give the same ids."""
    return f"s-{digest(*seed)}"


def story_of(document: Document | None) -> str | None:
    story = document.metadata.get(STORY) if document else None
    return story if isinstance(story, str) else None


def rule_of(min_coverage: float | None, evidence: Evidence) -> str | None:
    defaults = asdict(Evidence())
    chosen = {name: value for name, value in asdict(evidence).items() if value not in (defaults[name], [])}
    return digest(min_coverage, chosen) if chosen or min_coverage is not None else None


def labelled(document: Document, story: str, rule: str | None) -> Document:
    metadata = {name: value for name, value in document.metadata.items() if name not in (STORY, RULE)}
    return replace(document, metadata=metadata | {STORY: story} | ({RULE: rule} if rule else {}))


def roster_key(story: str) -> str:
    return f"story:{story}"


def strike_off(mirror: Mirror, story_by_id: Mapping[str, str]) -> None:
    """Take documents that were deleted off their rosters."""
    rosters = mirror.read_states(set(map(roster_key, story_by_id.values())))
    left = {
        key: {id: tie for id, tie in roster.items() if id not in story_by_id} or None
        for key, roster in rosters.items()
    }
    mirror.write_states(left)


class Placement:
    """Settles the stories of some documents, which are stored already under a provisional one.

    That is a document's earlier story, or else a new one of its own. Most keep it, and are not written again.
    """

    def __init__(self, mirror: Mirror, documents: Sequence[Document], min_coverage: float | None) -> None:
        self._mirror, self._documents, self._min_coverage = mirror, documents, min_coverage
        self._rule = rule_of(min_coverage, mirror.matcher.evidence)
        self._waiting = {str(document.id) for document in documents}
        self._placed: dict[str, Document] = {}
        self._claimed: dict[str, str] = {}  # a waiting document, to the story of a copy with too many copies
        self._rosters: dict[str, Roster] = {}
        self._changed_rosters: set[str] = set()

    def run(self, advance: Callable[[int], None]) -> dict[str, Document]:
        """The documents with their stories, by id. Running it again after a crash does no harm."""
        self._load_rosters(str(story_of(document)) for document in self._documents)
        for document, answer in zip(self._documents, self._mirror.answers(self._documents), strict=True):
            self._place(document, answer)
            advance(1)
        # Rosters first: one may name a document that is not in its story, but must not lack one that is.
        self._mirror.write_states({roster_key(s): self._rosters[s] or None for s in self._changed_rosters})
        self._mirror.put([self._placed[str(one.id)] for one in self._documents if self._has_moved(one)])
        return self._placed

    def _has_moved(self, document: Document) -> bool:
        return self._placed[str(document.id)].metadata != document.metadata

    def _place(self, document: Document, answer: Answer) -> None:
        id, before = str(document.id), str(story_of(document))
        ties = {match.id: tie for match in answer.matches if (tie := self._tie_of(match)) is not None}
        stories = {
            match.id: story
            for match in sorted(answer.matches, key=lambda match: ties.get(match.id, 0))
            if match.id in ties and (story := self._settled_story(match.id, match.document))
        }
        self._load_rosters(stories.values())
        if before in stories.values():
            story = before  # an edit does not take a document from the copies that it is still like
        elif found := self._story_to_join(document, ties, stories, answer):
            story, tie = found
            self._edit_roster(story)[id] = int(tie)
        else:
            story = before
            while self._lead_of(story):
                story = new_story(id, document.text, story)
        if story != before and id in self._rosters[before]:
            del self._edit_roster(before)[id]
        elif story == before and before in stories.values() and id not in self._rosters[story]:
            self._edit_roster(story)[id] = int(min(ties.values()))
        if answer.truncated:
            self._claimed |= dict.fromkeys(ties.keys() & self._waiting - self._claimed.keys(), story)
            self._edit_roster(story).setdefault(id, int(Tie.EXACT))
        self._waiting.discard(id)
        self._placed[id] = labelled(document, story, self._rule)

    def _story_to_join(
        self, document: Document, ties: dict[str, Tie], stories: dict[str, str], answer: Answer
    ) -> tuple[str, Tie] | None:
        """Only a lead brings in any document that is tied to it, so that stories do not chain.

        Any member brings in its exact twin, and a re-edit brings in its own copies.
        """
        for other, story in stories.items():
            lead, tie = self._lead_of(story), ties[other]
            if lead is None or lead.id == other:
                self._edit_roster(story).setdefault(other, int(Tie.EXACT))
                return story, tie
            held_by = Tie(self._rosters[story].get(other, Tie.NEAR))
            if tie == Tie.EXACT or tie < held_by:
                return story, held_by
        if answer.truncated:  # the lead may be among the copies that were not listed
            listed = {match.id for match in answer.matches}
            claimed = (self._claimed[other] for other in ties if other in self._claimed)
            for story in dict.fromkeys((*stories.values(), *claimed)):
                if (lead := self._lead_of(story)) and lead.id not in listed:
                    direct = self._tie_of(compare_documents(document, lead, self._mirror.matcher))
                    if direct is not None:
                        return story, direct
        return None

    def _tie_of(self, match: Match) -> Tie | None:
        if not is_same_story(match, self._min_coverage):
            return None
        return {"exact": Tie.EXACT, "near": Tie.NEAR}.get(match.verdict, Tie.EDITED)

    def _settled_story(self, id: str, stored: Document | None) -> str | None:
        """None while it waits for its turn, here or in a later batch after a change of the options."""
        document = self._placed.get(id, stored)
        if id in self._waiting or document is None or document.metadata.get(RULE) != self._rule:
            return None
        return story_of(document)

    def _lead_of(self, story: str) -> Document | None:
        """The first settled member on its roster."""
        self._load_rosters([story])
        return next(
            (one for one in self._members(story) if self._settled_story(str(one.id), one) == story), None
        )

    def _members(self, story: str) -> Iterator[Document]:
        for id in self._rosters[story]:
            if id not in self._waiting:
                yield from [self._placed[id]] if id in self._placed else self._mirror.get([id]).values()

    def _load_rosters(self, stories: Iterable[str]) -> None:
        wanted = {story: roster_key(story) for story in stories if story not in self._rosters}
        found = self._mirror.read_states(list(wanted.values()))
        self._rosters |= {story: dict(found.get(key, {})) for story, key in wanted.items()}

    def _edit_roster(self, story: str) -> Roster:
        self._changed_rosters.add(story)
        return self._rosters[story]
