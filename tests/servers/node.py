"""One server process on loopback, with a throw-away folder for its settings and data."""

import contextlib
import json
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
import urllib3

from tests.servers.install import ServerUnavailable, java_home, server_home

START_TIMEOUT = 300
QUICK_START = (
    *("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
    *("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"),
)
"""JVM options that trade peak speed for a shorter start: for tests, never for benchmarks."""

_LOG_TO_CONSOLE = """
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = [%d{ISO8601}][%p][%c{1}] %m%n
rootLogger.level = info
rootLogger.appenderRef.console.ref = console
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Node:
    """`name` is like `elasticsearch-9.1.4`. Leaving the `with` block kills it and deletes its data."""

    def __init__(self, name, settings=None, *, heap="1g", jvm_options=()):
        self.product, _, self.version = name.partition("-")
        self.home = server_home(self.product, self.version)
        self.folder = Path(tempfile.mkdtemp(prefix="trunglap-node-"))
        self.config = self.folder / "config"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._process = None
        self.settings = {
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": free_port(),
            "discovery.type": "single-node",
            "path.data": str(self.folder / "data"),
            "path.logs": str(self.folder / "logs"),
            "path.repo": str(self.folder / "snapshots"),
            "cluster.routing.allocation.disk.threshold_enabled": False,
            **({"xpack.security.enabled": False} if self.has_security else {}),
            **(settings or {}),
        }
        for part in ("config", "logs", "tmp"):
            (self.folder / part).mkdir()
        agents = [f"-javaagent:{jar}" for jar in self.home.glob("agent/opensearch-agent.jar")]
        options = [f"-Xms{heap}", f"-Xmx{heap}", f"-Djava.io.tmpdir={self.folder}/tmp", *agents, *jvm_options]
        (self.config / "jvm.options").write_text("\n".join(options))
        (self.config / "log4j2.properties").write_text(_LOG_TO_CONSOLE)

    @property
    def has_security(self):
        return (self.home / "modules" / "x-pack-security").exists()

    def launch(self):
        settings = {key: value for key, value in self.settings.items() if value is not None}
        (self.config / f"{self.product}.yml").write_text(json.dumps(settings))
        prefix = "ES" if self.product == "elasticsearch" else "OPENSEARCH"
        environment = {
            "PATH": os.defpath,
            f"{prefix}_JAVA_HOME": str(java_home()),
            f"{prefix}_PATH_CONF": str(self.config),
            f"{prefix}_TMPDIR": str(self.folder / "tmp"),
        }
        with (self.folder / "output").open("ab") as output:
            self._process = subprocess.Popen(
                [self.home / "bin" / self.product],
                env=environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                **self._unprivileged_user(),
            )

    def wait_until_ready(self, http=urllib3, nodes=1):
        health = f"{self.url}/_cluster/health?wait_for_status=yellow&wait_for_nodes={nodes}&timeout=1s"
        deadline = time.monotonic() + START_TIMEOUT
        while self._process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(urllib3.exceptions.HTTPError):
                if http.request("GET", health, retries=False, timeout=5).status == 200:
                    return
            time.sleep(0.2)
        output = (self.folder / "output").read_text()
        raise ServerUnavailable(f"{self.product} {self.version} did not start:\n{output[-3000:]}")

    def start(self):
        self.launch()
        self.wait_until_ready()

    def kill(self):
        """As `kill -9` does. Elasticsearch's launcher has the server as its child."""
        if self._process and self._process.poll() is None:
            children = psutil.Process(self._process.pid).children(recursive=True)
            for process in (*children, self._process):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            self._process.wait()
            psutil.wait_procs(children, timeout=2)

    def _unprivileged_user(self):
        """Both products refuse to run as root."""
        if os.geteuid() != 0:
            return {}
        nobody = pwd.getpwnam("nobody")
        for path in (self.folder, *self.folder.rglob("*")):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
        return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)
