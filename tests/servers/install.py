"""Fetch real servers once: Elasticsearch from its Maven artifact, the rest from conda-forge."""

import asyncio
import fcntl
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.serialization import NoEncryption, pkcs12

ELASTICSEARCH_ARTIFACT = "org.elasticsearch.distribution.integ-test-zip:elasticsearch:{version}:zip"
KNN_ARTIFACT = "org.opensearch.plugin:opensearch-knn:{version}.0:zip"
_PLUGIN_DESCRIPTOR = """
name=email-analysis
description=Lets the security index be made
classname=trunglap.tests.EmailAnalysis
version=1
java.version=21
elasticsearch.version={version}
"""


class ServerUnavailable(Exception):
    """A server could not be fetched or started."""


def cache_folder():
    # Root's servers run as another user, who cannot enter root's home.
    default = "/var/cache" if os.geteuid() == 0 else os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return Path(os.environ.get("TRUNGLAP_TEST_CACHE") or f"{default}/trunglap-tests").expanduser()


def java_home():
    """Java 21 is the one release that every tested server runs on."""
    return _cached("openjdk-21", lambda folder: _conda(folder, "openjdk=21")) / "lib" / "jvm"


def server_home(product, version):
    fetch = {"elasticsearch": _elasticsearch, "opensearch": _opensearch}[product]
    folder = _cached(f"{product}-{version}", lambda folder: fetch(folder, version))
    if product == "opensearch":
        folder = _cached(f"{folder.name}-knn", partial(_with_knn, folder, version))
    return _home_in(folder)


def home_with_api_keys(version):
    """A copy of Elasticsearch that can issue API keys; EmailAnalysis.java says why the original cannot."""

    def build(folder):
        shutil.copytree(server_home("elasticsearch", version), folder, copy_function=os.link)
        plugin, tools = folder / "plugins" / "email-analysis", java_home() / "bin"
        plugin.mkdir(parents=True)
        (plugin / "plugin-descriptor.properties").write_text(_PLUGIN_DESCRIPTOR.format(version=version))
        source = Path(__file__).with_name("EmailAnalysis.java")
        with tempfile.TemporaryDirectory() as classes:
            compile = [tools / "javac", "-proc:none", "-cp", folder / "lib" / "*", "-d", classes, source]
            subprocess.run(compile, check=True)
            subprocess.run([tools / "jar", "cf", plugin / "plugin.jar", "-C", classes, "."], check=True)

    return _cached(f"elasticsearch-{version}-api-keys", build)


def _home_in(folder):
    return next(folder.rglob("modules/transport-netty4")).parents[1]


def _elasticsearch(folder, version):
    _unpack(ELASTICSEARCH_ARTIFACT.format(version=version), folder)
    for script in folder.glob("*/bin/*"):
        script.chmod(0o755)


def _with_knn(plain, version, folder):
    """OpenSearch's own distribution has this plugin, and conda-forge's build does not."""
    home = shutil.copytree(_home_in(plain), folder / "opensearch", copy_function=os.link)
    _unpack(KNN_ARTIFACT.format(version=version), home / "plugins" / "opensearch-knn")


def _unpack(artifact, folder):
    with tempfile.TemporaryDirectory() as download:
        maven, environment = _maven(Path(download))
        result = subprocess.run(
            [maven, "-q", "-B", "dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={download}"],
            cwd=download,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        if result.returncode:
            raise ServerUnavailable(f"Maven could not fetch {artifact}: {result.stdout[:600]}")
        shutil.unpack_archive(next(Path(download).glob("*.zip")), folder)


def _maven(scratch):
    """The machine's Maven, or else conda-forge's, and the environment that it needs."""
    if shutil.which("mvn"):
        return "mvn", {}
    options = os.environ.get("MAVEN_OPTS", "")
    # This Java has a list of authorities of its own, without any that the machine's owner has added.
    if bundle := ssl.get_default_verify_paths().cafile:
        authorities = x509.load_pem_x509_certificates(Path(bundle).read_bytes())
        named = [pkcs12.PKCS12Certificate(each, b"%d" % number) for number, each in enumerate(authorities)]
        (scratch / "trust.p12").write_bytes(pkcs12.serialize_java_truststore(named, NoEncryption()))
        options = f"-Djavax.net.ssl.trustStore={scratch}/trust.p12 {options}"
    maven = _cached("maven", lambda folder: _conda(folder, "maven")) / "bin" / "mvn"
    return maven, {"JAVA_HOME": str(java_home()), "MAVEN_OPTS": options}


def _opensearch(folder, version):
    _conda(folder, f"opensearch={version}", "openjdk=21")


def _conda(prefix, *specs):
    # In a process of its own, so that rattler's threads do not outlive the download.
    command = [sys.executable, __file__, prefix, *specs]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise ServerUnavailable(f"conda-forge did not give {specs[0]}: {result.stderr[-600:]}")


async def _solve_and_install(prefix, specs):
    import rattler

    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, cache_dir=cache_folder() / "packages", show_progress=False)


def _cached(name, fetch):
    """The folder that `fetch` fills, on first use only, however many test runs ask at once."""
    folder = cache_folder() / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            fetch(folder)
            (folder / "complete").touch()
    return folder


if __name__ == "__main__":
    asyncio.run(_solve_and_install(sys.argv[1], sys.argv[2:]))
    os._exit(0)  # rattler's threads can crash the interpreter while it shuts down
