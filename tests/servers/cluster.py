"""Several nodes that form one cluster on loopback."""

from contextlib import ExitStack, contextmanager

from tests.servers.node import QUICK_START, Node


@contextmanager
def running_cluster(name, size):
    with ExitStack() as stack:
        nodes = [stack.enter_context(Node(name, heap="512m", jvm_options=QUICK_START)) for _ in range(size)]
        names = [f"node-{number}" for number in range(size)]
        leader = "master" if nodes[0].product == "elasticsearch" else "cluster_manager"
        for node, node_name in zip(nodes, names, strict=True):
            node.settings |= {
                "node.name": node_name,
                "discovery.type": None,
                "discovery.seed_hosts": [f"127.0.0.1:{each.settings['transport.port']}" for each in nodes],
                f"cluster.initial_{leader}_nodes": names,
            }
            node.launch()
        for node in nodes:
            node.wait_until_ready(nodes=size)
        yield nodes
