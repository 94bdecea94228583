"""Signed requests, through a proxy that checks each signature as Amazon does and has a real server behind."""

import os
import sys
from dataclasses import replace

import pytest

from indexer import Connection, Index, InputError, StoreError, SyncOptions
from tests.articles import article, copies_in
from tests.servers import amazon
from tests.servers.proxy import Proxy, Request
from tests.sync.newsroom import Newsroom, on_one_server

SIGNED = Connection(aws_region=amazon.REGION)


@pytest.fixture(autouse=True)
def credentials(monkeypatch, tmp_path):
    """In a file, which is then the only place where botocore may look."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("BOTO_CONFIG", os.devnull)
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(file := tmp_path / "credentials"))
    file.write_text(
        f"[default]\naws_access_key_id={amazon.KEY}\naws_secret_access_key={amazon.SECRET}\n"
        f"aws_session_token={amazon.TOKEN}\n"
    )
    return file


@pytest.fixture
def gateway():
    """With no server behind it, for requests that it refuses."""
    with Proxy(None) as proxy:
        proxy.fault = amazon.refusal_of
        yield proxy.url


def test_the_check_gives_the_signature_in_amazons_test_suite():
    moment, headers = "20150830T123600Z", {"host": "example.amazonaws.com"}
    request = Request("GET", "/?Param2=value2&Param1=value1", b"", headers | {"x-amz-date": moment})
    canonical = amazon.canonical_request(request, list(request.headers))
    secret, scope = "wJalrXUtnFEMI/K7MDENG+bPxRfiCYEXAMPLEKEY", "20150830/us-east-1/service/aws4_request"
    assert amazon.signature(secret, moment, scope, canonical) == (
        "b97d918cfa904a5beff61c982a1b6f458b799221646efd99d3219ec94cdf2500"
    )


@on_one_server
def test_every_kind_of_request_is_signed(cluster_location, proxy):
    refused = []

    def check(request):
        if refusal := amazon.refusal_of(request):
            refused.append(request)
        return refusal or proxy.forward(replace(request, path=request.path.removeprefix("/search")))

    proxy.fault = check
    newsroom = Newsroom(cluster_location.store, f"báo-{cluster_location.index}").create()
    try:
        newsroom.put({"a": article("a")})
        with Index(f"{proxy.url}/search", cluster_location.index, connection=SIGNED, workers=1) as index:
            index.add_from_index(f"{newsroom.name}*")
            index.sync(newsroom.name, SyncOptions(prune=True, write_field="story_id"))
            index.reindex()
            assert copies_in(index.admit(article("a"))) == {"a": "exact"}
            assert index.status().documents == 1
    finally:
        newsroom.drop()
    assert not refused


def test_a_refusal_gives_amazons_words_and_the_fix_and_no_secret(gateway, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", amazon.KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "s3cret-but-wrong")
    monkeypatch.setenv("AWS_SESSION_TOKEN", amazon.TOKEN)
    for region, said in (
        (None, r"anonymous is not authorized.*Give --aws-region"),
        ("us-east-1", r"valid region.*Check --aws-region"),
        (amazon.REGION, r"does not match.*credentials"),
    ):
        with pytest.raises(StoreError, match=said) as caught:
            Index(gateway, connection=Connection(aws_region=region)).status()
        assert "s3cret" not in str(caught.value)


def test_what_is_missing_is_named(gateway, credentials, monkeypatch):
    credentials.unlink()
    with pytest.raises(InputError, match="AWS_ACCESS_KEY_ID"):
        Index(gateway, connection=SIGNED).status()
    monkeypatch.setenv("AWS_PROFILE", "newsroom")
    with pytest.raises(StoreError, match=r"profile \(newsroom\)"):
        Index(gateway, connection=SIGNED).status()
    monkeypatch.setitem(sys.modules, "botocore.session", None)
    with pytest.raises(InputError, match=r"\[aws\]"):
        Index(gateway, connection=SIGNED).status()
