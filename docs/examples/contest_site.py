"""A contest platform in miniature: it submits a program, watches it, and checks its webhook.

docs/submissions.md shows how to run it.
"""

import argparse
import base64
import hmac
import http.server
import json
import os
import sys
import time
import uuid
from email.message import Message
from pathlib import Path
from typing import Any

import grpc
from juiz.v1 import result_pb2, submission_pb2, submission_pb2_grpc

TOKEN = [("authorization", "Bearer " + os.environ.get("JUIZ_TOKEN", ""))]
PATIENCE_SECONDS = 60
OLDEST_WEBHOOK_SECONDS = 300


def submit(judge: Any, problem: str, source: Path, webhook_url: str) -> str:
    request = submission_pb2.CreateSubmissionRequest(
        problem=problem,
        source={"files": [{"name": os.fsencode(source.name), "content": source.read_bytes()}]},
        # A real platform gives its own id for the submission, so that it can retry after a crash.
        idempotency_key=str(uuid.uuid4()),
        webhook_url=webhook_url,
    )
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return str(judge.CreateSubmission(request, metadata=TOKEN, timeout=20).submission.id)
        except grpc.RpcError as error:
            wait = dict(error.trailing_metadata() or ()).get("grpc-retry-pushback-ms")
            unsure = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED)
            if (not wait and error.code() not in unsure) or time.monotonic() > deadline:
                raise
            time.sleep(int(wait or 500) / 1000)


def watch(judge: Any, submission_id: str) -> None:
    request = submission_pb2.WatchSubmissionRequest(id=submission_id)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            for response in judge.WatchSubmission(request, metadata=TOKEN):
                deadline = time.monotonic() + PATIENCE_SECONDS
                judgement = response.submission.judgement
                if judgement.attempt not in (0, request.attempt):
                    request.attempt, request.tests_seen = judgement.attempt, 0
                for test in judgement.tests:
                    print(f"test {test.index + 1}: {result_pb2.Verdict.Name(test.verdict)}")
                request.tests_seen += len(judgement.tests)
            return
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.UNAVAILABLE or time.monotonic() > deadline:
                raise
            time.sleep(0.5)


def is_genuine(secret: bytes, headers: Message, body: bytes) -> bool:
    sent_at = headers.get("webhook-timestamp", "")
    if not sent_at.isdecimal() or abs(time.time() - int(sent_at)) > OLDEST_WEBHOOK_SECONDS:
        return False
    signed = f"{headers.get('webhook-id')}.{sent_at}.".encode() + body
    expected = b"v1," + base64.b64encode(hmac.digest(secret, signed, "sha256"))
    signatures = headers.get("webhook-signature", "").encode().split()
    return any(hmac.compare_digest(expected, signature) for signature in signatures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problem")
    parser.add_argument("source", type=Path)
    parser.add_argument("--server", default="127.0.0.1:50051")
    parser.add_argument("--webhook-port", type=int, default=8080)
    parser.add_argument("--webhook-secret-file", type=Path, required=True)
    flags = parser.parse_args()
    secret = base64.b64decode(flags.webhook_secret_file.read_text().strip().removeprefix("whsec_"))

    # A webhook may come twice, and this does no harm.
    verdicts: dict[str, dict[str, Any]] = {}

    class Receiver(http.server.BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("content-length", "0")))
            genuine = is_genuine(secret, self.headers, body)
            if genuine:
                data = json.loads(body)["data"]
                verdicts[data["id"]] = data
            self.send_response(204 if genuine else 401)
            self.end_headers()

    with (
        http.server.HTTPServer(("127.0.0.1", flags.webhook_port), Receiver) as receiver,
        grpc.insecure_channel(flags.server, [("grpc.enable_http_proxy", 0)]) as channel,
    ):
        judge = submission_pb2_grpc.SubmissionServiceStub(channel)
        url = f"http://127.0.0.1:{flags.webhook_port}/verdicts"
        submission_id = submit(judge, flags.problem, flags.source, url)
        print("submitted", submission_id)
        watch(judge, submission_id)
        while submission_id not in verdicts:
            receiver.handle_request()

    verdict = verdicts[submission_id]
    print(f"signed webhook: {verdict['verdict']}, score {verdict['score']:g}")
    return int(verdict["verdict"] != "VERDICT_ACCEPTED")


if __name__ == "__main__":
    sys.exit(main())
