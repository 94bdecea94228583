"""The failures that a user can act on. Each message is one line: the cause, then the fix."""

from numbers import Integral, Real


class TrunglapError(Exception):
    """The base of every error that this package raises on purpose."""


class InputError(TrunglapError):
    """Wrong usage, or an input that cannot be read at all. Commands exit with 2."""


class UnknownIndexError(InputError):
    """The store holds no index of that name."""

    @classmethod
    def at(cls, store: str, name: str) -> "UnknownIndexError":
        return cls(
            f"There is no index '{name}' in {store}. "
            "Make it with `trunglap index`, or check --store and --index."
        )


class StoreError(TrunglapError):
    """The store failed or refused, so no answer can be trusted. Commands exit with 4."""


class Unreadable(Exception):
    """A file, record or URL has to be left out. It becomes a `Rejected` or an `InputError` on the way out."""


class UnclearFields(Unreadable):
    """The fields do not say which of them is the text. The message lists them."""


class Damaged(Unreadable, OSError):
    """Compressed data is corrupt. It is an OSError, as a library expects of a stream that fails."""


def needs_corpus_extra(format: str) -> Unreadable:
    return Unreadable(f"{format} needs the corpus extra; install it with: pip install 'trunglap[corpus]'")


def require_between(flag: str, value: object, least: float, most: float, *, whole: bool = False) -> None:
    """Refuse an option that is no number in this range, whatever a program passed for it."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and least <= value <= most):  # type: ignore[operator]
        raise InputError(f"Give {flag} a {'whole ' * whole}number from {least:,} to {most:,}, not {value!r}.")
