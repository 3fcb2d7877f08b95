"""Checks and reads the webhooks that a server posts, which follow Standard Webhooks."""

import base64
import hmac
import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from ._errors import WebhookError
from ._results import Verdict


class Headers(Protocol):
    """A dict, or the headers of any usual web framework."""

    def items(self) -> Iterable[tuple[str, str]]: ...


@dataclass(frozen=True, slots=True)
class Webhook:
    # The submission's.
    id: str
    # Keep the verdict with the highest: webhooks can come twice, and out of order.
    attempt: int
    owner: str
    problem: str
    language: str
    verdict: Verdict
    # These are None if the token's feedback withholds them, or if the judge or a test is at fault.
    score: float | None
    max_score: float | None
    passed: int | None
    total: int | None


def _keys(secret: str) -> list[bytes]:
    words = secret.removeprefix("\ufeff").split()
    try:
        keys = [base64.b64decode(word.removeprefix("whsec_"), validate=True) for word in words]
    except ValueError:
        keys = []
    if not keys or any(len(key) < 24 for key in keys):
        raise ValueError("the secret must be whsec_ and then 24 bytes or more in base 64")
    return keys


def verify_webhook(
    body: bytes, headers: Headers, secret: str, *, tolerance_seconds: float = 300
) -> Webhook:
    """Reads a webhook, or raises `WebhookError` if the server did not send it just now.

    `body` is the request's very bytes, and `secret` the text of `--webhook-secret-file`.
    """
    keys = _keys(secret)
    fields = {name.lower(): value for name, value in headers.items()}
    try:
        stamp, signatures = fields["webhook-timestamp"], fields["webhook-signature"].split()
        signed = f"{fields['webhook-id']}.{stamp}.".encode(errors="replace") + body
    except KeyError as missing:
        raise WebhookError(f"the header {missing} is missing") from None
    right = [b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256")) for key in keys]
    given = [signature.encode(errors="replace") for signature in signatures]
    if not any(hmac.compare_digest(one, other) for one in right for other in given):
        raise WebhookError("the signature does not match the body and the secret")
    if abs(time.time() - int(stamp)) > tolerance_seconds:
        raise WebhookError("the timestamp is too far from this machine's time")

    data = json.loads(body)["data"]
    verdict = Verdict(data["verdict"].removeprefix("VERDICT_").lower())
    scores = {} if verdict in (Verdict.JUDGE_ERROR, Verdict.INVALID_INPUT) else data
    return Webhook(
        data["id"],
        data["attempt"],
        data.get("owner", ""),
        data.get("problem", ""),
        data.get("language", ""),
        verdict,
        scores.get("score"),
        scores.get("maxScore"),
        scores.get("passed"),
        scores.get("total"),
    )
