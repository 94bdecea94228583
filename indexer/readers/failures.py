"""Why something could not be read. These become a `Rejected` or an `InputError` on the way out."""


class Unreadable(Exception):
    """A file or record has to be left out. The message is the cause, then the fix."""


class UnclearFields(Unreadable):
    """The fields do not say which of them is the text. The message lists them."""
