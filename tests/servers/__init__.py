"""Real search servers for tests and benchmarks.

    with running("elasticsearch") as url: ...

TRUNGLAP_TEST_URL      test against this running server, and start none
TRUNGLAP_TEST_SERVERS  `all`, or names with commas between; the default is the newest of each product
TRUNGLAP_TEST_CACHE    where downloads are kept
"""

import os
from contextlib import contextmanager

from tests.servers.node import Node

NEWEST = {"elasticsearch": "elasticsearch-9.1.4", "opensearch": "opensearch-3.5.0"}
OLDER = ("elasticsearch-8.19.4", "elasticsearch-7.17.29", "opensearch-2.19.1")
EXTERNAL = "external"


def chosen_servers():
    if os.environ.get("TRUNGLAP_TEST_URL"):
        return [EXTERNAL]
    choice = os.environ.get("TRUNGLAP_TEST_SERVERS") or ",".join(NEWEST)
    names = [*NEWEST, *OLDER] if choice == "all" else choice.split(",")
    return [NEWEST.get(name, name) for name in names]


@contextmanager
def running(name, settings=None, **node_options):
    """Yields the URL of a fresh server. `name` is a product, or a product and version."""
    if name == EXTERNAL:
        yield os.environ["TRUNGLAP_TEST_URL"]
        return
    with Node(NEWEST.get(name, name), settings, **node_options) as node:
        node.start()
        yield node.url
