"""What stands before an Amazon domain: a check of Signature Version 4, written without botocore."""

import hmac
import re
from hashlib import sha256
from urllib.parse import parse_qsl, quote

from tests.servers.proxy import Reply

REGION, KEY, SECRET, TOKEN = "ap-southeast-1", "AKIDEXAMPLE", "s3cret/key", "s3cret-token"
_AUTHORIZATION = re.compile(r"AWS4-HMAC-SHA256 Credential=(\w+)/(\S+), SignedHeaders=(\S+), Signature=(\w+)")
_ANONYMOUS = "User: anonymous is not authorized to perform: es:ESHttpGet"


def refusal_of(request):
    """The reply to a request that is not rightly signed, and else None."""
    if not (given := _AUTHORIZATION.fullmatch(request.headers.get("authorization", ""))):
        return Reply.of(403, {"Message": _ANONYMOUS})
    names, moment = given[3].split(";"), request.headers["x-amz-date"]
    scope = f"{moment[:8]}/{REGION}/es/aws4_request"
    if given[2] != scope:
        return Reply.of(403, {"message": "Credential should be scoped to a valid region."})
    canonical = canonical_request(request, names)
    is_whole = {"host", "x-amz-security-token"} <= set(names)
    if is_whole and (given[1], given[4]) == (KEY, signature(SECRET, moment, scope, canonical)):
        return None
    return Reply.of(403, {"message": f"The signature does not match.\n\nIt should have been\n'{canonical}'"})


def canonical_request(request, names):
    path, _, query = request.path.partition("?")
    pairs = sorted((quote(name, ""), quote(value, "")) for name, value in parse_qsl(query, True))
    return "\n".join(
        [
            request.method,
            quote(path),
            "&".join(map("=".join, pairs)),
            "".join(f"{name}:{request.headers[name]}\n" for name in names),
            ";".join(names),
            sha256(request.body).hexdigest(),
        ]
    )


def signature(secret, moment, scope, canonical):
    key = f"AWS4{secret}".encode()
    to_sign = f"AWS4-HMAC-SHA256\n{moment}\n{scope}\n{sha256(canonical.encode()).hexdigest()}"
    for part in (*scope.split("/"), to_sign):
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()
