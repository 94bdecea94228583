"""What an operator does to a server behind the product's back."""

import time

import urllib3


def call(method, url, body=None, http=urllib3):
    answer = http.request(method, url, json=body, timeout=60)
    assert answer.status < 300, answer.data
    return answer.json()


def indices_of(location):
    return call("GET", f"{location.store}/{location.index}*?flat_settings=true")


def lose_a_shard(location):
    """Make the index anew, empty, with one more shard than the nodes are allowed to hold."""
    ((index, about),) = indices_of(location).items()
    url = f"{location.store}/{index}"
    nodes = call("GET", f"{location.store}/_cluster/health")["number_of_data_nodes"]
    about["settings"] = {
        "number_of_shards": nodes + 1,
        "number_of_replicas": 0,
        "routing.allocation.total_shards_per_node": 1,
    }
    call("DELETE", url)
    call("PUT", f"{url}?wait_for_active_shards=0", about)
    call("GET", f"{location.store}/_cluster/health/{index}?wait_for_active_shards={nodes}")


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the awaited state never came"
        time.sleep(0.1)
