"""The mixed calls of the soak test. Each checks the result, unless it was cut short."""

import contextlib
import http.client
import json
import os
import shutil
import signal
import subprocess
import threading
import time

import grpc
import programs
from cluster import PATIENCE
from server import BIN

JUDGE, SUBMISSIONS = "juiz.v1.JudgeService", "juiz.v1.SubmissionService"
JUDGE0_STATUSES = {
    "ACCEPTED": {3},
    "WRONG_ANSWER": {4},
    "TIME_LIMIT_EXCEEDED": {5},
    "COMPILE_ERROR": {6},
    "RUNTIME_ERROR": {10, 11},
    "MEMORY_LIMIT_EXCEEDED": {12},
}


class CutShort(Exception):
    pass


def expect(found, wanted, context):
    if found != wanted:
        raise AssertionError(f"{found!r} in place of {wanted!r}: {str(context)[:2000]}")


def write_files(folder, files):
    shutil.rmtree(folder, ignore_errors=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


class Caller:
    """One thread's calls. `name` is a problem id that no other caller uses."""

    def __init__(self, server, name, random):
        self.server, self.api = server, server.api
        self.name, self.random = name, random
        self.folder = server.folder / name
        # After how many seconds each call of the present step is abandoned, if it is.
        self.fuse = None

    def step(self):
        """Does one piece of work, and says whether it ran to its end."""
        (work,) = self.random.choices(list(WORK), WORK.values())
        self.fuse = 10 ** self.random.uniform(-3, -0.3) if self.random.random() < 0.45 else None
        try:
            work(self)
        except CutShort:
            return False
        return True

    def call(self, service, name, requests):
        """Gives all the responses. A fuse is a cancellation or a deadline."""
        cancels = self.fuse and self.random.random() < 0.5
        timeout = self.fuse if self.fuse and not cancels else PATIENCE
        call = self.api.call(service, name, requests, timeout)
        timer = threading.Timer(self.fuse if cancels else PATIENCE, call.cancel)
        timer.start()
        try:
            return list(call)
        except grpc.RpcError as error:
            abandoned = (grpc.StatusCode.CANCELLED, grpc.StatusCode.DEADLINE_EXCEEDED)
            if self.fuse and error.code() in abandoned:
                raise CutShort from None
            raise
        finally:
            timer.cancel()

    def juiz(self, *words, status=0):
        """Gives what it printed. A fuse kills it, which drops its connection."""
        command = [BIN / "juiz", *words, "--server", self.server.address()]
        environment = os.environ | {"JUIZ_TOKEN": self.api.token}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment
        ) as client:
            try:
                # The program takes a moment to connect.
                said, _ = client.communicate(timeout=self.fuse + 0.03 if self.fuse else PATIENCE)
            except subprocess.TimeoutExpired:
                client.send_signal(signal.SIGKILL)
                if self.fuse:
                    raise CutShort from None
                raise
        expect(client.returncode, status, (words, said))
        return said.decode()

    def http(self, method, path, body=None):
        address = self.server.address("API")
        connection = http.client.HTTPConnection(address, timeout=self.fuse or PATIENCE)
        with contextlib.closing(connection):
            try:
                connection.request(
                    method, path, body and json.dumps(body), {"X-Auth-Token": self.api.token}
                )
                response = connection.getresponse()
                reply = json.load(response)
            except TimeoutError:
                if self.fuse:
                    raise CutShort from None
                raise
        expect(response.status, 200 if method == "GET" else 201, reply)
        return reply

    def program(self):
        return programs.Program(self.random, list(programs.LANGUAGES))

    def expect_verdict(self, summary, verdict, context):
        expect(self.api.verdict(summary.verdict), verdict, context)

    def plugin_stream(self):
        n = self.random.randint(1, 60)
        k = self.random.randint(1, n + 1)
        right = {"input": b"%d %d\n" % (n, k), "answer": b"%d\n" % programs.bits(n, k)}
        batches = self.random.randint(1, 20)
        batch = {"batch": {"tests": [right] * 199 + [right | {"answer": b"-1\n"}]}}
        # The last test is large enough to wait on disk.
        padding = {"chunk": {"test": {"answer": b"\n" * (256 << 10)}}}
        requests = [{"start": {"problem": "bits"}}] + [batch] * batches
        requests += [{"chunk": {"test": right}}] + [padding] * 8 + [{"chunk": {"last": True}}]
        summary = self.call(JUDGE, "Evaluate", requests)[-1].summary
        expect((summary.passed, summary.total), (199 * batches + 1, 200 * batches + 1), (n, k))

    def large_answer(self):
        request = {"problem": "sobe-desce", "input": b"1\n100000 0 1\n6\n"}
        output = b"".join(reply.output for reply in self.call(JUDGE, "Solve", [request]))
        expect(output.count(b"\n"), 100_000, request)

    def source(self, problem="sum", program=None):
        program = program or self.program()
        start = {"problem": problem, "source": program.source, "limits": program.limits}
        replies = self.call(JUDGE, "Evaluate", [{"start": start | {"problem_tests": True}}])
        self.expect_verdict(replies[-1].summary, program.verdict, (program.text, replies))

    def interactive(self):
        # The others read their input to its end.
        self.source("dialogue", programs.Program(self.random, ["c", "cpp", "python"]))

    def submission(self):
        program = self.program()
        request = {"source": program.source}
        if program.verdict.endswith("EXCEEDED") or self.random.random() < 0.3:
            request["own_test"] = {"input": b"2 3\n", "answer": b"5\n", "limits": program.limits}
        else:
            request["problem"] = "sum"
        (created,) = self.call(SUBMISSIONS, "CreateSubmission", [request])
        which = {"id": created.submission.id}
        try:
            last = self.call(SUBMISSIONS, "WatchSubmission", [which])[-1].submission
        except CutShort:
            if self.random.random() < 0.7:
                self.cancel(which)
            raise
        self.expect_verdict(last.judgement.summary, program.verdict, (program.text, last))

    def cancel(self, which):
        try:
            list(self.api.call(SUBMISSIONS, "CancelSubmission", [which], PATIENCE))
        except grpc.RpcError as error:
            expect(error.code(), grpc.StatusCode.FAILED_PRECONDITION, error)

    def judge0(self):
        program = self.program()
        order = {
            "language_id": program.judge0_id,
            "source_code": program.text,
            "stdin": "2 3\n",
            "expected_output": "5\n",
            "cpu_time_limit": program.limits["time_seconds"],
            "wall_time_limit": 60,
            "memory_limit": program.limits["memory_bytes"] >> 10,
        }
        result = self.http("POST", "/submissions?wait=" + self.random.choice(["true", "no"]), order)
        deadline = time.monotonic() + PATIENCE
        while result.get("status", {"id": 1})["id"] <= 2 and time.monotonic() < deadline:
            time.sleep(0.05)
            result = self.http("GET", "/submissions/" + result["token"])
        wanted = JUDGE0_STATUSES[program.verdict]
        expect(result["status"]["id"] in wanted, True, (program.text, result))

    def new_package(self):
        filler = " " * self.random.randint(0, 500_000)
        a = self.random.getrandbits(24)
        files = programs.SUM | {"new.in": f"{a} 1{filler}\n", "new.ans": f"{a + 1}\n"}
        return write_files(self.folder / "package", files)

    def import_and_delete(self):
        self.juiz("import", self.new_package(), "--id", self.name)
        self.source(self.name)
        self.call("juiz.v1.ProblemService", "DeleteProblem", [{"id": self.name}])

    def package_by_path(self):
        right = programs.DIALOGUE["submissions/accepted/right.c"]
        source = write_files(self.folder / "source", {"a.c": right}) / "a.c"
        self.juiz("test", self.new_package(), "--source", source)

    def generate(self):
        inputs = {"seed": self.random.getrandbits(32)}
        request = {"problem": "visita", "inputs": inputs, "count": 10, "answers": True}
        replies = self.call(JUDGE, "Generate", [request])
        expect(sum(reply.HasField("origin") for reply in replies), 10, request)

    def stress(self):
        source = write_files(self.folder / "source", {"a.c": programs.WRONG_BITS}) / "a.c"
        seed = str(self.random.getrandbits(32))
        said = self.juiz("stress", "bits", "--source", source, "--seed", seed, "--json", status=1)
        expect(json.loads(said.splitlines()[-1])["verdict"], "VERDICT_WRONG_ANSWER", said)

    def verify(self):
        summary = self.call(JUDGE, "Verify", [{"problem": "dialogue"}])[-1].summary
        expect((summary.ok, summary.matched), (True, 2), summary)


# How often each is drawn.
WORK = {
    Caller.plugin_stream: 3,
    Caller.large_answer: 1,
    Caller.source: 4,
    Caller.interactive: 2,
    Caller.submission: 4,
    Caller.judge0: 3,
    Caller.import_and_delete: 2,
    Caller.package_by_path: 1,
    Caller.generate: 1,
    Caller.stress: 1,
    Caller.verify: 1,
}
