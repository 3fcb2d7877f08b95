"""The server as other people's clients see it."""

import base64
import json
import os
import subprocess
import unittest

import grpc
from api import Api
from google.protobuf import descriptor_pb2
from server import Server

BITS = "juiz.problems.bits.v1.BitsService"


def setUpModule():
    global address
    address = Server(unittest.addModuleCleanup).start().address()


def grpcurl(*arguments, data=None):
    sent = [] if data is None else ["-d", json.dumps(data)]
    command = [os.environ["GRPCURL"], "-plaintext", *sent, address, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)


class Grpcurl(unittest.TestCase):
    def test_lists_and_describes_every_service(self):
        services = grpcurl("list").stdout.split()
        self.assertIn(BITS, services)
        self.assertIn("juiz.v1.JudgeService", services)
        self.assertEqual(len(services), 13)
        for service in services:
            self.assertIn("rpc ", grpcurl("describe", service).stdout)

    def test_calls_bits_with_plain_json(self):
        reply = grpcurl(f"{BITS}/Solve", data={"n": 10, "k": 3})
        self.assertEqual(json.loads(reply.stdout), {"count": 504})

    def test_a_typed_input_is_held_to_the_rules(self):
        reply = grpcurl(f"{BITS}/Solve", data={"n": 4, "k": 6})
        self.assertIn("InvalidArgument", reply.stderr)
        self.assertIn("k is 6, at most 5 (n + 1)", reply.stderr)

    def test_solves_text(self):
        request = {"problem": "bits", "input": base64.b64encode(b"4 2\n").decode()}
        reply = json.loads(grpcurl("juiz.v1.JudgeService/Solve", data=request).stdout)
        self.assertEqual(base64.b64decode(reply["output"]), b"8\n")

    def test_health(self):
        for service in ["", "juiz.v1.JudgeService"]:
            reply = grpcurl("grpc.health.v1.Health/Check", data={"service": service})
            self.assertEqual(json.loads(reply.stdout), {"status": "SERVING"})


class Grpcio(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.api = Api(address)
        cls.addClassCleanup(cls.api.channel.close)
        cls.call = cls.api.call

    def test_evaluates_batches_and_chunks_in_order(self):
        small = [
            {"name": b"\xe7", "input": b"4 2\n", "answer": b"8\n"},
            {"name": b"wrong", "input": b"4 2\n", "answer": b"9\n"},
        ]
        started, *batches, last = self.call(
            "juiz.v1.JudgeService",
            "Evaluate",
            [
                {"start": {"problem": "bits", "solver": "table"}},
                {"batch": {"tests": small}},
                {"chunk": {"test": {"name": b"split", "input": b"1", "answer": b"50"}}},
                {"chunk": {"test": {"input": b"0 3", "answer": b"4"}, "last": True}},
            ],
        )
        results = [result for response in batches for result in response.batch.results]
        self.assertEqual(started.started.solver, "table")
        self.assertEqual(
            [(result.name, self.api.verdict(result.verdict)) for result in results],
            [(b"\xe7", "ACCEPTED"), (b"wrong", "WRONG_ANSWER"), (b"split", "ACCEPTED")],
        )
        self.assertEqual((last.summary.passed, last.summary.total), (2, 3))

    def test_the_largest_answer_fits_default_message_sizes(self):
        game = b"1\n1000000 0 1\n6\n"
        replies = self.call(
            "juiz.v1.JudgeService", "Solve", [{"problem": "sobe-desce", "input": game}]
        )
        lines = b"".join(reply.output for reply in replies).splitlines()
        self.assertEqual(len(lines), 1_000_000)
        self.assertEqual(lines[0], b"Position of player 1 is 7.")
        self.assertEqual(lines[-1], b"Position of player 1000000 is 1.")

    def test_calls_a_typed_service_from_its_descriptors(self):
        (reply,) = self.call("juiz.v1.ProblemService", "GetProblem", [{"id": "pulosapo"}])
        self.api.learn(reply.problem.descriptors)
        frogs = [{"start": 3, "jump": 2}, {"start": 4, "jump": 4}]
        (output,) = self.call(reply.problem.service, "Solve", [{"stones": 5, "frogs": frogs}])
        self.assertEqual(list(output.reached), [True, False, True, True, True])

    def test_the_older_reflection_sees_loaded_types(self):
        found, missing = self.call(
            "grpc.reflection.v1alpha.ServerReflection",
            "ServerReflectionInfo",
            [{"file_containing_symbol": BITS}, {"file_containing_symbol": "no.Such"}],
        )
        first = found.file_descriptor_response.file_descriptor_proto[0]
        self.assertEqual(
            descriptor_pb2.FileDescriptorProto.FromString(first).name,
            "juiz/problems/bits/v1/bits.proto",
        )
        self.assertEqual(missing.error_response.error_code, grpc.StatusCode.NOT_FOUND.value[0])

    def test_a_malformed_message_is_not_the_end_of_the_stream(self):
        test = {"input": b"4 2\n", "answer": b"8\n"}
        for name, requests in {
            "Evaluate": [{"start": {"problem": "bits"}}, {"batch": {"tests": [test]}}],
            "Solve": [{"problem": "bits", "input": b"4 2"}],
            "Shrink": [{"matchup": {"problem": "bits"}, "input": b"4 2"}],
        }.items():
            with self.subTest(name), self.assertRaisesRegex(grpc.RpcError, "could not be parsed"):
                list(self.call("juiz.v1.JudgeService", name, [*requests, b"\x12\x05cut"]))

    def test_a_malformed_only_request_is_refused_by_grpc(self):
        with self.assertRaises(grpc.RpcError) as refusal:
            list(self.call("juiz.v1.ProblemService", "GetProblem", [b"\x0a\x05cut"]))
        self.assertEqual(refusal.exception.code(), grpc.StatusCode.UNIMPLEMENTED)

    def test_a_long_error_still_fits_the_trailers(self):
        for letter in "\x1b\u00e7%":
            with self.assertRaises(grpc.RpcError) as refusal:
                list(self.call("juiz.v1.JudgeService", "Solve", [{"problem": letter * 9000}]))
            self.assertEqual(refusal.exception.code(), grpc.StatusCode.NOT_FOUND)

    def test_a_message_past_the_limit_is_refused(self):
        request = {"problem": "bits", "input": b" " * (17 << 20)}
        with self.assertRaises(grpc.RpcError) as refusal:
            list(self.call("juiz.v1.JudgeService", "Solve", [request]))
        self.assertEqual(refusal.exception.code(), grpc.StatusCode.RESOURCE_EXHAUSTED)


if __name__ == "__main__":
    unittest.main()
