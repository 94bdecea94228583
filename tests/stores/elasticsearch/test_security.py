"""Every way to connect, and the least privileges, on a real secured Elasticsearch."""

import traceback
from base64 import b64encode
from contextlib import closing
from dataclasses import replace
from urllib.parse import quote

import pytest

from indexer.errors import StoreError
from indexer.stores import open_store
from indexer.stores.elasticsearch import read_source
from indexer.stores.location import Connection, Location
from tests.servers import chosen_servers
from tests.servers.node import free_port
from tests.servers.secured import PASSWORD, running_secured
from tests.stores.command import finish, rows_of, start, write_rows
from tests.stores.entries import ANALYSER, OPERATIONS, copied, entry, fill, find

READS = (
    "analyser",
    "info",
    "get",
    "content_hashes",
    "scan",
    "find",
    "ids",
    "count",
    "state_revision",
    "count_clusters",
    "read_state",
)
WRITES = ("write_state", "delete", "put", "refresh")
READER = {"username": "reader", "password": PASSWORD}


@pytest.fixture(
    scope="module", params=[name for name in chosen_servers() if name.startswith("elasticsearch")]
)
def server(request, require_server):
    return require_server(f"secured {request.param}", running_secured(request.param))


@pytest.fixture
def news(server):
    """An index with one document, made and dropped with no more than the owner's privileges."""
    connection = Connection(username="owner", password=PASSWORD, ca_cert=server.files / "ca.pem")
    with closing(open_store(location := Location(server.url, "news", connection))) as store:
        store.create(ANALYSER)
        fill(store, [entry("a")])
        yield location
        store.drop()


@pytest.fixture
def trust(server):
    return {"ca_cert": server.files / "ca.pem"}


def client_certificate(server, name):
    return {"client_cert": server.files / f"{name}.pem", "client_key": server.files / f"{name}.key"}


def failure(store):
    """The message, checked to hold no password even with its traceback."""
    with pytest.raises(StoreError) as caught:
        store.analyser()
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


def test_a_private_authority_must_be_named(news, connect, trust, waits):
    assert "--ca-cert" in failure(connect(news, **READER))
    assert waits == []
    assert find(connect(news, **READER, **trust), "giá") == ["a"]
    assert find(connect(news, **READER, insecure=True), "giá") == ["a"]


def test_a_certificate_for_another_name_is_refused(news, connect, trust):
    by_name = replace(news, store=news.store.replace("127.0.0.1", "localhost"))
    assert "another name" in failure(connect(by_name, **READER, **trust))


@pytest.mark.parametrize("pinned", ["server", "ca"])
def test_fingerprint(server, news, connect, pinned):
    with_colons = bytes.fromhex(server.fingerprint(pinned)).hex(":").upper()
    assert find(connect(news, **READER, cert_fingerprint=with_colons), "giá") == ["a"]
    wrong = connect(news, **READER, cert_fingerprint=server.fingerprint("stranger"))
    assert "--cert-fingerprint" in failure(wrong)


def test_client_certificate_with_each_kind_of_trust(server, news, connect, trust, waits):
    for options in (trust, {"cert_fingerprint": server.fingerprint("server")}, {"insecure": True}):
        assert find(connect(news, **client_certificate(server, "reader"), **options), "giá") == ["a"]
    assert "--client-cert" in failure(connect(news, **client_certificate(server, "stranger"), **trust))


def test_api_key_in_both_forms(server, news, connect, trust):
    key = server.api_key("reader")
    for form in (f"{key['encoded']}\n", f"{key['id']}:{key['api_key']}"):
        assert find(connect(news, api_key=form, **trust), "giá") == ["a"]
    assert "did not accept" in failure(connect(news, api_key=f"{key['id']}:s3cret", **trust))


@pytest.mark.parametrize("written", [PASSWORD, quote(PASSWORD, safe="")], ids=["raw", "escaped"])
def test_a_password_in_the_url_works_and_is_never_shown(news, connect, trust, written):
    store = connect(replace(news, store=news.store.replace("//", f"//reader:{written}@")), **trust)
    assert store.info().server == news.store
    wrong = connect(replace(news, store=news.store.replace("//", f"//nobody:{written}@")), **trust)
    assert "did not accept" in failure(wrong)


def test_missing_credentials_are_asked_for_at_once(news, connect, trust, waits):
    assert "asks for credentials" in failure(connect(news, **trust))
    assert waits == []


def test_plain_http_to_a_tls_port_hints_at_the_scheme(news, connect, waits):
    assert "https://" in failure(connect(replace(news, store=news.store.replace("https", "http")), **READER))


def test_several_nodes(news, connect, trust):
    nodes = replace(news, store=f"https://127.0.0.1:{free_port()}, {news.store}")
    store = connect(nodes, **READER, **trust)
    assert [find(store, "giá") for _ in range(3)] == [["a"]] * 3


def test_cloud_id(server, news, connect, trust):
    # A Cloud ID means the host "<deployment>.<domain>", which here spells the loopback address.
    cloud_id = "test:" + b64encode(f"0.0.1:{server.url.rpartition(':')[2]}$127$kibana".encode()).decode()
    store = connect(
        Location(index="news"), cloud_id=cloud_id, api_key=server.api_key("writer")["encoded"], **trust
    )
    fill(store, [entry("b", "bão")])
    assert find(store, "bão") == ["b"]


@pytest.mark.parametrize(("role", "allowed"), [("reader", READS), ("writer", READS + WRITES)])
def test_least_privileges(server, news, connect, trust, waits, role, allowed):
    store = connect(news, api_key=server.api_key(role)["encoded"], **trust)
    store.create(ANALYSER)
    for operation in allowed:
        OPERATIONS[operation](store)
    for operation in {*WRITES, "rebuild", "drop"} - {*allowed}:
        with pytest.raises(StoreError, match=r"denied access.*privileges"):
            OPERATIONS[operation](store)
    assert (find(store, "giá"), store.info().problems, waits) == (["a"], (), [])


def test_a_writer_can_label(news, connect, trust):
    store = connect(news, username="writer", password=PASSWORD, **trust)
    store.set_clusters([(stored, "fit:1") for stored in store.scan()])
    assert store.get(["a"])["a"].cluster == "fit:1"


def test_an_owner_can_rebuild_and_clean_up(news, connect, trust):
    store = connect(news, username="owner", password=PASSWORD, **trust)
    with pytest.raises(StoreError, match="unchanged"):
        store.rebuild([[entry("a", "\ud83d")]], "test-2")
    assert store.info().problems == ()
    store.rebuild(copied(store, common="mới"), ANALYSER)
    assert find(store, "mới") == ["a"]


def test_a_source_index_needs_only_the_reader(news, trust):
    reader = replace(news, connection=Connection(**READER, **trust))
    assert [hit["_id"] for hit in read_source(reader, "news", None)] == ["a"]
    with pytest.raises(StoreError, match="denied access"):
        list(read_source(reader, "payroll", None))


def test_the_command_names_the_option_for_a_private_authority(server):
    location = Location(server.url.replace("//", f"//reader:{PASSWORD}@"), "news")
    output, errors = finish(start(location, "status"), exit_code=4)
    assert ("--ca-cert" in errors, "s3cret" in output + errors, errors.count("\n")) == (True, False, 1)


def test_each_role_can_run_its_commands(server, tmp_path):
    text = "Giá vàng trong nước sáng nay tăng mạnh theo đà của thị trường thế giới"
    rows = [{"id": "a", "text": text}, {"id": "b", "text": "Bão số ba đổ bộ vào miền Trung"}]
    corpus = write_rows(tmp_path / "corpus.jsonl", rows)
    more = write_rows(tmp_path / "more.jsonl", [{"id": "c", "text": "Trường học mới khai giảng"}])

    def command(role, *arguments):
        (key_file := tmp_path / role).write_text(server.api_key(role)["encoded"] + "\n")
        options = ["--api-key-file", key_file]
        return start(
            Location(server.url, "news"), *arguments, *options, TRUNGLAP_CA_CERT=server.files / "ca.pem"
        )

    finish(command("owner", "index", corpus))
    for arguments in (["index", more], ["delete", "c"], ["admit", more], ["cluster", "--k", 2]):
        finish(command("writer", *arguments))
    finish(command("owner", "reindex"))
    for name in ("status", "groups", "export"):
        finish(command("reader", name))
    (answer,) = rows_of(command("reader", "query", "--text", text, "--format", "jsonl"))
    assert (answer["matches"][0]["id"], answer["matches"][0]["verdict"]) == ("a", "exact")
    assert "privileges" in finish(command("reader", "delete", "a"), exit_code=4)[1]
    finish(command("owner", "drop", "--yes"))
