"""Which addresses may be asked, how a URL may be shown, and what type of file is at one."""

import ipaddress
import re
from email.message import Message
from enum import IntEnum

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Reach(IntEnum):
    """How far inside an address lies. A link or a redirect may never lead further in than its source."""

    PUBLIC = 0
    PRIVATE = 1
    LINK_LOCAL = 2
    """Where cloud machines keep their credentials. Only an address that the user typed may be here."""


def reach_of(address: str) -> Reach:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    if ip.is_link_local:
        return Reach.LINK_LOCAL
    return Reach.PUBLIC if ip.is_global and not ip.is_multicast else Reach.PRIVATE


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def shown(url: str) -> str:
    """The URL without its user name, password and fragment."""
    # The second branch is for a password with an unescaped `/`, `?` or `#` in it.
    bare = re.sub(r"^([^/]*//)(?:[^/?#]*@|[^/:\[]*:(?!\d*(?:[/?#]|$)).*@)", r"\1", url, flags=re.DOTALL)
    return re.sub(r"[\x00-\x1f\x7f]", "", bare.partition("#")[0])


def parse_content_type(header: str) -> tuple[str, str | None]:
    """The media type, which is `text/plain` where none is given, and the charset."""
    message = Message()
    message["Content-Type"] = header
    return message.get_content_type(), message.get_content_charset()
