"""The failures that a user can act on. Each message is one line: the cause, then the fix."""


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
