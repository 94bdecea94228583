"""What a `Content-Type` header says."""

from email.message import Message


def parse_content_type(header: str) -> tuple[str, str | None]:
    """The media type, which is `text/plain` where none is given, and the charset."""
    message = Message()
    message["Content-Type"] = header
    return message.get_content_type(), message.get_content_charset()
