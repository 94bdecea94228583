"""Signed requests, as an Amazon OpenSearch Service domain with an access policy wants them."""

import re
import threading
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from indexer.errors import InputError, StoreError

_SERVICE = "es"
_REGION = re.compile(r"[a-z]+(-[a-z]+)+-\d+")


class Signer:
    """Signs for one URL with botocore, which also finds the credentials and renews those that expire."""

    def __init__(self, url: str, region: str) -> None:
        if not _REGION.fullmatch(region):
            raise InputError("--aws-region is not a region's code. Give one such as ap-southeast-1.")
        try:
            from botocore.session import Session
        except ModuleNotFoundError:
            raise InputError("Signing is an extra. Install it: pip install 'trunglap[aws]'") from None
        self._url, self._region = url, region
        self._session, self._finding = Session(), threading.Lock()  # threads may not share a session

    def signed(
        self, method: str, target: str, headers: dict[str, str], body: bytes | None
    ) -> tuple[str, dict[str, str]]:
        """The target and the headers to send."""
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest

        # botocore signs a URL as it is given, and Amazon checks it with every `*` and `,` escaped.
        path, mark, query = target.partition("?")
        target = quote(path, safe="/%") + mark + urlencode(parse_qsl(query), quote_via=quote)
        request = AWSRequest(method, self._url + target, headers, body)
        SigV4Auth(self._credentials(), _SERVICE, self._region).add_auth(request)
        return target, dict(request.headers)

    def _credentials(self) -> Any:
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            with self._finding:
                found = self._session.get_credentials()
            if found is not None:
                return found.get_frozen_credentials()
        except (BotoCoreError, ClientError, OSError, RuntimeError, ValueError) as error:
            cause = " ".join(str(error).split())
            raise StoreError(f"Cannot get AWS credentials ({cause}). Check the AWS settings.") from None
        raise InputError(
            "--aws-region needs AWS credentials, and none were found. Set AWS_PROFILE, or AWS_ACCESS_KEY_ID "
            "and AWS_SECRET_ACCESS_KEY, or give this machine a role."
        )
