"""Elasticsearch with TLS from a private authority, and with users, roles and API keys."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import trustme
import urllib3
from cryptography import x509
from cryptography.hazmat.primitives import hashes

from tests.servers.admin import call
from tests.servers.install import ServerUnavailable, home_with_api_keys
from tests.servers.node import QUICK_START, Node

PASSWORD = "s3cret:/p@ss,#word"
"""Every user's. Each user has the role of the same name."""
INDICES = ["news", "news.v*"]
READ = ["read", "view_index_metadata"]
ROLES = {
    "admin": {"cluster": ["all"], "indices": [{"names": ["*"], "privileges": ["all"]}]},
    "reader": {"indices": [{"names": INDICES, "privileges": READ}]},
    "writer": {"indices": [{"names": INDICES, "privileges": [*READ, "write", "maintenance"]}]},
    "owner": {"indices": [{"names": INDICES, "privileges": ["read", "write", "manage"]}]},
}
_SETTINGS = {
    "xpack.security.enabled": True,
    "xpack.license.self_generated.type": "trial",  # Logging in by certificate is not in the basic licence.
    "xpack.security.authc.realms.file.users.order": 0,
    "xpack.security.authc.realms.pki.certificates.order": 1,
    "xpack.security.http.ssl.enabled": True,
    "xpack.security.http.ssl.key": "server.key",
    "xpack.security.http.ssl.certificate": "server.pem",
    "xpack.security.http.ssl.certificate_authorities": ["ca.pem"],
    "xpack.security.http.ssl.client_authentication": "optional",
}


@dataclass
class SecuredServer:
    url: str
    files: Path
    """Holds ca.pem, and a .pem and .key each for `server`, `reader` and the untrusted `stranger`."""
    admin: urllib3.PoolManager

    def fingerprint(self, name):
        certificate = x509.load_pem_x509_certificate((self.files / f"{name}.pem").read_bytes())
        return certificate.fingerprint(hashes.SHA256()).hex()

    def api_key(self, role):
        body = {"name": role, "role_descriptors": {role: ROLES[role]}}
        return call("POST", f"{self.url}/_security/api_key", body, self.admin)


@contextmanager
def running_secured(name):
    with Node(name, _SETTINGS, heap="512m", jvm_options=QUICK_START) as node:
        if not node.has_security:
            raise ServerUnavailable(f"this build of {name} has no security module")
        node.home = home_with_api_keys(node.version)
        _write_certificates(node.config)
        (node.config / "roles.yml").write_text("".join(f"{r}: {json.dumps(ROLES[r])}\n" for r in ROLES))
        (node.config / "users").write_text("".join(f"{role}:{PASSWORD}\n" for role in ROLES))
        (node.config / "users_roles").write_text("".join(f"{role}:{role}\n" for role in ROLES))
        (node.config / "role_mapping.yml").write_text('reader: ["CN=reader,OU=tests,O=trunglap"]')
        node.url = node.url.replace("http:", "https:")
        headers = urllib3.make_headers(basic_auth=f"admin:{PASSWORD}")
        admin = urllib3.PoolManager(headers=headers, ca_certs=str(node.config / "ca.pem"))
        node.launch()
        node.wait_until_ready(admin)
        yield SecuredServer(node.url, node.config, admin)


def _write_certificates(folder):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    for name, issuer in {"server": authority, "reader": authority, "stranger": trustme.CA()}.items():
        certificate = issuer.issue_cert(
            "127.0.0.1", common_name=name, organization_name="trunglap", organization_unit_name="tests"
        )
        certificate.cert_chain_pems[0].write_to_path(folder / f"{name}.pem")
        certificate.private_key_pem.write_to_path(folder / f"{name}.key")
    authority.cert_pem.write_to_path(folder / "server.pem", append=True)  # so that it too can be pinned
