"""Splitting one chunk of text into tokens and syllables.

Tokens are what the segmentation model reads: `TP.HCM` is one, and so is a comma. Syllables are what
texts are aligned by, and ignore punctuation outside numbers: `TP.HCM` is two, a comma none.
"""

import re

import regex

from indexer.analysis.tokenising.normalise import clean

TOKEN, SYLLABLE = 1, 2

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_LONE_LETTER = rf"[{_UNSPACED}&&\p{{L}}]\p{{M}}*"
_LETTER = rf"[\p{{L}}--{_UNSPACED}]"
_LETTERS = rf"{_LETTER}[{_LETTER}\p{{M}}]*+"
_REST = rf"[{_LETTER}\p{{M}}\p{{N}}]"
_NUMBER = r"(?:(?<![^(\[:=])[-−–])?\p{N}++(?:[.,:/-]\p{N}++)*+%?"

_SYLLABLES = regex.compile(f"{_LETTERS}|{_NUMBER}|{_LONE_LETTER}", regex.V1)
_TOKENS = regex.compile(
    "|".join(
        [
            r"(?:https?://|www\.)[!#-'*-;=?-~]*[\w/]",
            r"[A-Za-z0-9][\w.+-]{0,63}+@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++",
            r"[a-z][a-z0-9]{0,62}+(?:\.[a-z]{2,13}+\b)++",  # a domain name
            rf"\p{{Lu}}++(?:[.&]\p{{Lu}}{_REST}*+)++",  # TP.HCM, R&D
            rf"{_LETTER}{_REST}*+(?:['’-]{_REST}++)*+",
            rf"{_NUMBER}(?:\p{{Lu}}++(?!\p{{Ll}})\p{{N}}*+)?",  # 6,5%, 3/5, 12A1
            _LONE_LETTER,
            r"\.{2,}|\S",
        ]
    ),
    regex.V1,
)
# Most chunks are a word or a number, with at most a mark on each side.
_PLAIN = re.compile(
    r"(?P<opening>')?(?P<word>[A-Za-zÀ-ÖØ-öø-ĩŨũƠơƯưẠ-ỹЁА-яё]++|[0-9]++(?:[.,:/-][0-9]++)*+%?)"
    r"(?P<closing>[;!?'&-]|\.{2,})?"
)

Piece = tuple[str, int, int, int]
"""Its text, its start and end, and its roles: `TOKEN`, `SYLLABLE` or both."""


def split_chunk(chunk: str) -> list[Piece]:
    """The cleaned pieces of `chunk`, with their offsets into it."""
    if plain := _PLAIN.fullmatch(chunk):
        (opening, word, closing), (start, end) = plain.groups(), plain.span("word")
        pieces = [(opening, 0, start, TOKEN)] if opening else []
        pieces.append((word, start, end, TOKEN | SYLLABLE))
        return [*pieces, (closing, end, len(chunk), TOKEN)] if closing else pieces
    cleaned, origins = clean(chunk)
    pieces = _split(cleaned)
    if origins is None:
        return pieces
    return [(text, origins[start][0], origins[end - 1][1], roles) for text, start, end, roles in pieces]


def _split(text: str) -> list[Piece]:
    roles_of = {found.span(): TOKEN for found in _TOKENS.finditer(text)}
    for found in _SYLLABLES.finditer(text):
        roles_of[found.span()] = roles_of.get(found.span(), 0) | SYLLABLE
    return [(text[start:end], start, end, roles) for (start, end), roles in sorted(roles_of.items())]
