"""Sends submissions of known verdict as a careful platform would, and checks each verdict."""

import time
import uuid

import grpc
from cluster import PATIENCE

SUBMISSIONS = "juiz.v1.SubmissionService"
DONE = 3
PASSING = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.ABORTED,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.RESOURCE_EXHAUSTED,
}


class Submitter:
    def __init__(self, cluster, owner):
        self.nodes, self.token = cluster.nodes, cluster.tokens[owner]
        self.turn = 0

    def call(self, name, request):
        """After a passing error it tries the other server."""
        deadline = time.monotonic() + PATIENCE
        while True:
            api = self.nodes[self.turn % len(self.nodes)].api
            try:
                return api.unary(SUBMISSIONS, name, request, self.token, timeout=1).submission
            except grpc.RpcError as error:
                if error.code() not in PASSING or time.monotonic() > deadline:
                    raise
            self.turn += 1
            time.sleep(0.05)

    def create(self, request):
        self.turn += 1
        return self.call("CreateSubmission", request | {"idempotency_key": str(uuid.uuid4())}).id

    def judge(self, cases):
        """Takes pairs of a request and its verdict. Gives a sentence for each wrong verdict."""
        ids = [self.create(request) for request, _ in cases]
        deadline = time.monotonic() + PATIENCE
        wrong = []
        for which, (request, verdict) in zip(ids, cases, strict=True):
            while (submission := self.call("GetSubmission", {"id": which})).state != DONE:
                if time.monotonic() > deadline:
                    raise TimeoutError(f"no verdict came for {submission}")
                time.sleep(0.05)
            found = self.nodes[0].api.verdict(submission.judgement.summary.verdict)
            if found != verdict:
                wrong.append(f"{found} in place of {verdict}: {request}\n{submission}"[:3000])
        return wrong
