"""SandboxFusion's /run_code, through its own client and over plain HTTP."""

import asyncio
import base64
import http.client
import json
import re
import socket
import subprocess
import time
import unittest
import urllib.request
import warnings
from concurrent.futures import ThreadPoolExecutor

import sandbox_fusion
from server import BIN, Server

MIB = 1 << 20
# Each doubles a number.
COMPILED = {
    "cpp": """#include <cstdio>
        #ifndef ONLINE_JUDGE
        static_assert(__cplusplus == 201703);
        int main() { int n; std::scanf("%d", &n); std::printf("%d\\n", 2 * n); }
        #endif""",
    "go": """package main; import "fmt"
        func main() { var n int; fmt.Scan(&n); fmt.Println(2 * n) }""",
    "java": """public class Main { public static void main(String[] a) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }""",
    "rust": """fn main() { let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!("{}", 2 * line.trim().parse::<i32>().unwrap()); }""",
}
SCRIPTS = {
    "bash": "read -r n; echo $((2 * n))",
    "nodejs": "console.log(2 * require('fs').readFileSync(0, 'utf8'))",
    "python": "print(2 * int(input()))",
}
# The compiler of "lua" runs the lines of the source that begin with #!.
LANGUAGES = """
go: {tools: [no-such-go], places: []}
moody:
  like: bash
  extensions: [.moody]
  platforms: {sandbox-fusion: [lua]}
  compile: [/bin/sh, -c, 'eval "$(sed -n "s/^#!//p" "$0")"', "{main}"]
  compile_seconds: 0.5
  keep: [.]
"""


def b64(data):
    return base64.b64encode(data).decode()


class Door(unittest.TestCase):
    def start(self, *flags):
        self.server = Server(self.addCleanup)
        self.tokens = {name: self.server.token(name, "submitter") for name in ("ana", "bob")}
        (self.server.folder / "languages.yaml").write_text(LANGUAGES)
        self.server.start(
            *("--http", "127.0.0.1:0", "--metrics", "127.0.0.1:0"),
            *("--languages", self.server.folder / "languages.yaml", *flags),
        )

    def connect(self):
        connection = http.client.HTTPConnection(self.server.address("API"), timeout=120)
        self.addCleanup(connection.close)
        return connection

    def send(self, caller="ana", **fields):
        connection = self.connect()
        body = json.dumps({"language": "python", "code": "print(42)", **fields})
        headers = {"Authorization": "Bearer " + self.tokens.get(caller, caller)}
        connection.request("POST", "/run_code", body, headers)
        return connection

    def receive(self, connection):
        with connection.getresponse() as response:
            return response.status, json.loads(response.read() or "null")

    def call(self, *caller, **fields):
        return self.receive(self.send(*caller, **fields))

    def assert_fault(self, reply, status, words):
        self.assertEqual((reply[0], reply[1]["status"]), (status, "SandboxError"), reply)
        self.assertIn(words, reply[1]["message"])
        self.assertEqual((reply[1]["compile_result"], reply[1]["run_result"]), (None, None))


class Client(unittest.TestCase):
    """Every call names the endpoint. Without it the client would turn to port 8080."""

    @classmethod
    def setUpClass(cls):
        # The client calls a method that pydantic has renamed.
        warnings.simplefilter("ignore", DeprecationWarning)
        cls.server = Server(cls.addClassCleanup)
        cls.token = cls.server.token("verl", "submitter")
        cls.server.start("--http", "127.0.0.1:0")
        cls.endpoint = f"http://verl:{cls.token}@{cls.server.address('API')}"

    def run_code(self, code, language="python", endpoint=None, **fields):
        request = sandbox_fusion.RunCodeRequest(code=code, language=language, **fields)
        return sandbox_fusion.run_code(request, endpoint or self.endpoint, max_attempts=1)

    def assert_failed(self, reply, return_code, words=""):
        run = reply.run_result
        self.assertEqual((reply.status, run.status), ("Failed", "Finished"), reply)
        self.assertEqual(run.return_code, return_code)
        self.assertIn(words, run.stderr)

    def test_each_language_runs_and_only_some_have_a_compile_stage(self):
        for language, code in (COMPILED | SCRIPTS).items():
            with self.subTest(language):
                reply = self.run_code(code, language, stdin="21\n")
                self.assertEqual((reply.status, reply.message), ("Success", ""), reply)
                run, compiled = reply.run_result, reply.compile_result
                self.assertEqual((run.status, run.return_code, run.stdout), ("Finished", 0, "42\n"))
                self.assertEqual(
                    compiled and (compiled.status, compiled.return_code),
                    ("Finished", 0) if language in COMPILED else None,
                )

    def test_the_asyncio_client_sends_the_token_too(self):
        request = sandbox_fusion.RunCodeRequest(code="print(42)", language="python")
        reply = asyncio.run(sandbox_fusion.run_code_async(request, self.endpoint, max_attempts=1))
        self.assertEqual(reply.run_result.stdout, "42\n")

    def test_a_url_without_the_right_token_is_refused(self):
        for credentials in ("", "verl:wrong@", f"{self.token}:wrong@"):
            endpoint = f"http://{credentials}{self.server.address('API')}"
            with self.assertLogs("sandbox_fusion"), self.assertRaisesRegex(Exception, "code 401"):
                self.run_code("print(42)", endpoint=endpoint)

    def test_input_arrives_exactly_and_may_be_null(self):
        code = "import sys; print(sys.stdin.buffer.read())"
        for text in (None, "", "\ufeffa\r\n\0ç"):
            reply = self.run_code(code, stdin=text)
            self.assertEqual(reply.run_result.stdout, f"{(text or '').encode()}\n")

    def test_code_may_be_empty_or_saved_on_windows(self):
        self.assertEqual(self.run_code("").status, "Success")
        reply = self.run_code("\ufeffecho ação\r\necho 2\r\n", "bash")
        self.assertEqual(reply.run_result.stdout, "ação\n2\n")

    def test_a_syntax_error_of_a_script_is_a_failed_run(self):
        for language in ("python", "nodejs"):
            reply = self.run_code("int a = 1", language)
            self.assert_failed(reply, 1, "SyntaxError")
            self.assertIsNone(reply.compile_result)

    def test_a_compile_error_has_no_run(self):
        reply = self.run_code("a=b", "cpp")
        self.assertEqual((reply.status, reply.run_result), ("Failed", None))
        compiled = reply.compile_result
        self.assertEqual((compiled.status, compiled.return_code), ("Finished", 1))
        self.assertIn("does not name a type", compiled.stderr)

    def test_the_return_code_decides(self):
        self.assert_failed(self.run_code("assert 1 == 2"), 1, "AssertionError")
        self.assert_failed(self.run_code("exit 3", "bash"), 3)
        self.assert_failed(self.run_code("import os; os.abort()"), -6)
        reply = self.run_code("import threading; threading.Thread(target=lambda: 1 / 0).start()")
        self.assertEqual((reply.status, reply.message), ("Success", ""))
        self.assertIn("ZeroDivisionError", reply.run_result.stderr)

    def test_java_has_assertions_on(self):
        code = "public class Main { public static void main(String[] a) { assert a == null; } }"
        self.assert_failed(self.run_code(code, "java"), 1, "AssertionError")

    def test_the_timeout_stops_a_program_that_sleeps_or_computes(self):
        for rest in ("sleep 5", "while :; do :; done"):
            reply = self.run_code("echo begun; " + rest, "bash", run_timeout=0.3)
            run = reply.run_result
            self.assertEqual((reply.status, run.status), ("Failed", "TimeLimitExceeded"))
            self.assertEqual((run.return_code, run.stdout), (None, "begun\n"))

    def test_output_that_is_not_utf8_is_replaced(self):
        run = self.run_code(r"printf 'a\xff\0b'; printf '\xc3' >&2", "bash").run_result
        self.assertEqual((run.stdout, run.stderr), ("a\ufffd\0b", "\ufffd"))

    def test_output_has_a_limit(self):
        reply = self.run_code(f"print(end='x' * {4 * MIB})")
        self.assertEqual((reply.status, len(reply.run_result.stdout)), ("Success", 4 * MIB))
        reply = self.run_code("yes", "bash")
        self.assert_failed(reply, -9)
        self.assertEqual(reply.message, "wrote over 4 MiB")

    def test_files_go_in_and_come_back(self):
        data = bytes(range(256)) + b"\r\n"
        files = {"./a b/ç.bin": b64(data), "helper.py": b64(b"NAME = 'out'"), "absent": None}
        code = "import helper; open(helper.NAME, 'wb').write(open('a b/ç.bin', 'rb').read()[::-1])"
        fetched = ["./out", "a b/ç.bin", "a b", "absent"]
        reply = self.run_code(code + "; exit(1)", files=files, fetch_files=fetched)
        self.assert_failed(reply, 1)
        self.assertEqual(reply.files, {"./out": b64(data[::-1]), "a b/ç.bin": b64(data)})

    def test_the_compiler_sees_the_files(self):
        code = '#include "lib/code.h"\nint main() { return CODE; }'
        reply = self.run_code(code, "cpp", files={"lib/code.h": b64(b"#define CODE 7")})
        self.assert_failed(reply, 7)

    def test_a_fetched_file_that_is_too_large_is_named(self):
        reply = self.run_code(
            "truncate -s 9M big; echo >small", "bash", fetch_files=["big", "small"]
        )
        self.assertEqual(reply.files, {"small": b64(b"\n")})
        self.assertIn('"big" was left out', reply.message)

    def test_many_at_once_each_get_their_own_result_and_nothing_is_stored(self):
        def multiply(n):
            reply = self.run_code(f"print({n % 8} * int(input()))", stdin=str(n))
            return int(reply.run_result.stdout)

        with ThreadPoolExecutor(256) as pool:
            self.assertEqual(list(pool.map(multiply, range(256))), [n % 8 * n for n in range(256)])
        (self.server.folder / "token").write_text(self.token)
        command = [BIN / "juiz", "submissions", "--server", self.server.address()]
        command += ["--token-file", self.server.folder / "token"]
        self.assertNotIn("python", subprocess.check_output(command, text=True))


class Requests(Door):
    def test_a_reply_has_every_key(self):
        self.start()
        status, reply = self.call(stdin=None, memory_limit_MB=1024, files={}, fetch_files=[])
        self.assertIsInstance(reply["run_result"].pop("execution_time"), float)
        run = {"status": "Finished", "return_code": 0, "stdout": "42\n", "stderr": ""}
        rest = {"message": "", "compile_result": None, "executor_pod_name": None, "files": {}}
        self.assertEqual((status, reply), (200, {"status": "Success", "run_result": run, **rest}))

    def test_memory_is_limited_on_request_and_large_limits_are_lowered(self):
        self.start()
        code = f"print(len(b'x' * {100 * MIB}))"
        reply = self.call(code=code, memory_limit_MB=50)[1]
        self.assertEqual((reply["status"], reply["run_result"]["status"]), ("Failed", "Finished"))
        self.assertEqual(reply["message"], "needed over 50 MiB of memory")
        for limits in ({"memory_limit_MB": -1}, {"memory_limit_MB": 1e300, "run_timeout": 1e300}):
            self.assertEqual(self.call(code=code, **limits)[1]["status"], "Success")

    def test_a_wrong_request_is_refused_with_its_cause(self):
        self.start()
        for status, words, fields in [
            (422, "the languages are cpp, python", {"language": "verilog"}),
            (422, "code must be a string", {"code": None}),
            (422, "stdin must be a string", {"stdin": [1]}),
            (422, "run_timeout must be more than 0", {"run_timeout": 0}),
            (422, "compile_timeout must be a number", {"compile_timeout": "nan"}),
            (422, "memory_limit_MB must be a number", {"memory_limit_MB": True}),
            (422, "files must be an object", {"files": ["a"]}),
            (422, "not in base 64", {"files": {"a": "?"}}),
            (422, "working folder", {"files": {"a/../../b": ""}}),
            (422, "working folder", {"files": {"a" * 256: ""}}),
            (422, "cannot have both", {"files": {"a": "", "a/b": ""}}),
            (422, "at most 128 files", {"files": dict.fromkeys(range(129), "")}),
            (422, "working folder", {"fetch_files": ["/tmp/out"]}),
            (422, "must be a list", {"fetch_files": "out"}),
            (413, "8 MiB", {"stdin": "x" * (8 * MIB + 1)}),
            (413, "1 MiB", {"code": "#" * (MIB + 1)}),
        ]:
            with self.subTest(words):
                reply = self.call(**fields)
                self.assertEqual(reply[0], status)
                self.assertIn(words, reply[1]["error"])
        self.assertEqual(self.call("not-a-token")[0], 401)

    def test_no_own_tests_closes_it(self):
        self.start("--no-own-tests")
        self.assertEqual(self.call()[0], 403)

    def test_an_added_language_is_offered_and_its_compiler_may_time_out(self):
        self.start()
        self.assertEqual(self.call(language="lua", code="echo 1")[1]["run_result"]["stdout"], "1\n")
        reply = self.call(language="lua", code="#! while :; do :; done")[1]
        self.assertEqual((reply["status"], reply["run_result"]), ("Failed", None))
        self.assertEqual(reply["compile_result"]["status"], "TimeLimitExceeded")

    def test_a_fault_of_the_judge_is_not_the_programs(self):
        self.start()
        self.assert_fault(self.call(language="lua", code="#! kill -9 $$"), 504, "killed")
        self.assert_fault(self.call(language="go"), 200, "no-such-go was not found")
        self.assertIn("no-such-go was not found", self.server.log())

    def test_a_server_with_no_slots_says_so(self):
        self.start("--slots", "0")
        self.assert_fault(self.call(), 200, "no slots")


class Load(Door):
    def fill_the_slot(self):
        self.assertEqual(self.call(language="bash", code="")[1]["status"], "Success")
        self.await_busy_slots(0)
        sleeper = self.send(language="bash", code="sleep 99", run_timeout=60)
        self.await_busy_slots(1)
        return sleeper

    def await_busy_slots(self, count):
        while True:
            with urllib.request.urlopen(f"http://{self.server.address('metrics')}/metrics") as page:
                if re.search(rf"^juiz_slots_busy {count}$", page.read().decode(), re.MULTILINE):
                    return
            time.sleep(0.01)

    def test_requests_wait_their_turn_by_caller_until_one_that_hangs_up_frees_the_slot(self):
        self.start("--slots", "1", "--queue-limit", "2")
        sleeper = self.fill_the_slot()
        code = "import time; print(time.monotonic_ns(), 'x' * 100_000)"
        waiting = [self.send(c, code=code, run_timeout=1, compile_timeout=0.1) for c in self.tokens]
        responses = [connection.getresponse() for connection in waiting]
        self.assertEqual([response.read(1) for response in responses], [b" ", b" "])
        self.assert_fault(self.call("ana"), 504, "too many requests are waiting")

        sleeper.sock.shutdown(socket.SHUT_WR)
        self.assert_fault(self.receive(sleeper), 504, "cancelled")
        ana, bob = (json.load(response)["run_result"]["stdout"].split() for response in responses)
        self.assertLess(int(bob[0]), int(ana[0]))
        self.assertEqual(ana[1], "x" * 100_000)
        self.assertEqual(self.call("ana")[1]["status"], "Success")

    def test_a_server_that_stops_asks_for_another_try(self):
        self.start("--slots", "1", "--drain-time", "600")
        sleeper = self.fill_the_slot()
        self.server.process.terminate()
        while "draining" not in self.server.log():
            time.sleep(0.01)
        self.assert_fault(self.call(), 504, "shutting down")
        self.server.process.terminate()
        self.assert_fault(self.receive(sleeper), 504, "shutting down")
        self.assertEqual(self.server.process.wait(), 0)

    def test_a_large_request_that_finds_no_room_is_to_be_tried_again(self):
        self.start()
        headers = {"Authorization": "Bearer " + self.tokens["ana"], "Content-Length": 16 * MIB}
        # Each body counts three times over. These leave room for less than one more of 8 MiB.
        for _ in range(11):
            self.connect().request("POST", "/run_code", bytes(15 * MIB + MIB // 2), headers)
        status, reply = self.call(stdin="x" * (8 * MIB))
        self.assertEqual(status, 504)
        self.assertIn("too many large requests", reply["error"])


if __name__ == "__main__":
    unittest.main()
