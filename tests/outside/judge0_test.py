"""The Judge0 API over plain HTTP."""

import base64
import http.client
import io
import json
import socket
import ssl
import subprocess
import time
import unittest
import urllib.parse
import zipfile

from server import ROOT, Server

C, JAVA, PYTHON = 50, 62, 71
HELLO = {"language_id": C, "source_code": 'int puts(); int main() { puts("hello"); }'}
ASLEEP = {"language_id": C, "source_code": "int sleep(); int main() { sleep(99); }"}


def b64(data):
    return base64.b64encode(data).decode()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return b64(archive.getvalue())


class Door(unittest.TestCase):
    headers = {}

    def connect(self):
        return http.client.HTTPConnection(self.server.address("API"), timeout=60)

    def call(self, method, path, body=None, **headers):
        """Gives the status, and the body as JSON if it is that."""
        sent = {"Content-Type": "application/json", **self.headers}
        sent |= {name.replace("_", "-"): value for name, value in headers.items()}
        connection = self.connect()
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, sent)
        with connection.getresponse() as self.response:
            text = self.response.read().decode()
        connection.close()
        is_json = "json" in self.response.headers["Content-Type"]
        return self.response.status, json.loads(text) if is_json else text

    def run_program(self, source, language=PYTHON, query="", **fields):
        body = {"language_id": language, "source_code": source, **fields}
        status, result = self.call("POST", "/submissions?wait=true&fields=*" + query, body)
        self.assertEqual(status, 201, result)
        return result

    def status_of(self, *arguments, **fields):
        return self.run_program(*arguments, **fields)["status"]["id"]

    def finished(self, token):
        while (result := self.call("GET", "/submissions/" + token)[1])["status"]["id"] <= 2:
            time.sleep(0.01)
        return result


class Submissions(Door):
    @classmethod
    def setUpClass(cls):
        cls.receiver = socket.create_server(("127.0.0.1", 0))
        cls.addClassCleanup(cls.receiver.close)
        cls.receiver_host = f"127.0.0.1:{cls.receiver.getsockname()[1]}"
        cls.server = Server(cls.addClassCleanup)
        cls.server.start(
            *("--http", "127.0.0.1:0", "--allow-compiler-options"),
            *("--http-origin", "https://site.test", "--webhook-host", cls.receiver_host),
            *("--webhook-secret-file", cls.server.secret),
        )

    def test_the_default_reply(self):
        status, created = self.call("POST", "/submissions/", HELLO)
        self.assertEqual((status, list(created)), (201, ["token"]))
        result = self.finished(created["token"] + "/")
        self.assertRegex(result.pop("time"), r"^0\.\d{1,3}$")
        self.assertGreater(result.pop("memory"), 0)
        nulls = dict.fromkeys(["stderr", "compile_output", "message"])
        accepted = {"id": 3, "description": "Accepted"}
        self.assertEqual(result, {"stdout": "hello\n", "status": accepted, **nulls, **created})

    def test_a_request_comes_back_with_its_numbers_as_strings_or_not(self):
        asked = {"cpu_time_limit": "2.5", "memory_limit": "64000", "number_of_runs": 2}
        result = self.run_program(
            "print(1)", language="71", stdin=5, additional_files=zipped({}), **asked
        )
        self.assertEqual(len(result), 35)
        self.assertEqual(self.call("GET", f"/submissions/{result['token']}?fields=*")[1], result)
        shown = [result[name] for name in (*asked, "wall_time_limit", "stdin", "expected_output")]
        self.assertEqual(shown, ["2.5", 64000, 2, "10.0", "5", None])
        self.assertRegex(result["finished_at"], r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")
        self.assertRegex(result["language"]["name"], r"^Python \(3\.\d+\.\d+\)$")

    def test_each_way_to_fail_has_its_status(self):
        for body, fields, status, message in [
            ("for (;;);", {"cpu_time_limit": 0.1}, 5, "Time limit exceeded"),
            ("sleep(9);", {"wall_time_limit": 1}, 5, "(wall clock)"),
            ("raise(SIGSEGV);", {}, 7, "signal 11"),
            ("for (;;) putchar(1);", {"max_file_size": 1}, 8, "Output limit"),
            ("raise(SIGFPE);", {}, 9, "signal 8"),
            ("abort();", {}, 10, "signal 6"),
            ("return 3;", {}, 11, "status 3"),
            ("raise(SIGTERM);", {}, 12, "signal 15"),
            ("for (;;) *(volatile char*)malloc(4096) = 1;", {"memory_limit": 9000}, 12, "Memory"),
        ]:
            with self.subTest(body):
                includes = "".join(
                    f"#include <{h}.h>\n" for h in ("signal", "stdio", "stdlib", "unistd")
                )
                result = self.run_program(f"{includes}int main() {{ {body} }}", C, **fields)
                self.assertEqual(result["status_id"], status)
                self.assertIn(message, result["message"])
        result = self.run_program("not C", C)
        self.assertEqual((result["status_id"], result["time"], result["stdout"]), (6, None, None))
        self.assertIn("error", result["compile_output"])
        result = self.run_program("print(")
        self.assertEqual((result["status_id"], result["compile_output"]), (11, None))
        self.assertIn("SyntaxError", result["stderr"])
        self.assertEqual(self.status_of("raise MemoryError", redirect_stderr_to_stdout=True), 12)

    def test_each_field_is_the_same_when_asked_for_alone(self):
        whole = self.run_program("print(input())", stdin="a", expected_output="a")
        for name, value in whole.items():
            path = f"/submissions/{whole['token']}?fields={name}"
            self.assertEqual(self.call("GET", path), (200, {name: value}))

    def test_a_query_may_hold_a_zero_byte(self):
        result = self.run_program("print(len(input()))", query="&stdin=a%00b")
        self.assertEqual(result["stdout"], "3\n")

    def test_arguments_are_measured_in_characters(self):
        source = "import os, sys; print(len(os.fsencode(sys.argv[1])))"
        result = self.run_program(source, command_line_arguments="\u00e7" * 512)
        self.assertEqual(result["stdout"], "1024\n")

    def test_only_space_at_the_ends_of_lines_is_passed_over(self):
        echo = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())"
        for output, expected, status in [
            ("a b \r\n\nc\n\n", "a b\n\nc", 3),
            ("", "\n", 3),
            ("a  b", "a b", 4),
            (" a", "a", 4),
            ("a\n\nb", "a\nb", 4),
            ("a\rb", "A\rb", 4),
        ]:
            with self.subTest(output):
                self.assertEqual(
                    self.status_of(echo, stdin=output, expected_output=expected), status
                )
        self.assertEqual(self.run_program(echo, stdin="\ufeff1\r\n")["stdout"], "\ufeff1\r\n")

    def test_bytes_that_are_not_text_need_base64(self):
        source = b"import os; os.write(1, b'\\xff' + os.read(0, 9)); os.write(2, b'\\x1b\\n')"
        result = self.run_program(b64(source), query="&base64_encoded=true", stdin="AA\n==\n")
        self.assertEqual([result["stdout"], result["stderr"]], [b64(b"\xff\0"), b64(b"\x1b\n")])
        status, refusal = self.call("GET", "/submissions/" + result["token"])
        self.assertEqual(status, 400)
        self.assertIn("base64_encoded=true", refusal["error"])
        self.assertEqual(list(self.run_program(source.decode())), ["error", "token"])

    def test_arguments_are_words_and_no_shell_sees_them(self):
        result = self.run_program(
            "import sys; print(sys.argv[1:]); sys.stdout.flush(); print('e', file=sys.stderr)",
            command_line_arguments="""a 'b c' "d\\"e" f\\ g '' $HOME *; `id`""",
            redirect_stderr_to_stdout="true",
        )
        words = ["a", "b c", 'd"e', "f g", "", "$HOME", "*;", "`id`"]
        self.assertEqual((result["stdout"], result["stderr"]), (f"{words}\ne\n", None))

    def test_compiler_options_and_additional_files_are_part_of_what_is_cached(self):
        source = """#include <stdio.h>
            #include "n.h"
            int two();
            int main() { printf("%d", N * M * two()); }"""
        for n, m in [(3, 5), (3, 7), (4, 7)]:
            files = {"n.h": f"#define N {n}", "two.c": "int two() { return 2; }", "main.c": "?"}
            result = self.run_program(
                source, C, compiler_options=f"-DM={m} two.c", additional_files=zipped(files)
            )
            self.assertEqual(result["stdout"], str(n * m * 2), result["compile_output"])
        result = self.run_program(
            """public class Main { public static void main(String[] a) throws Exception {
                System.out.print(Helper.WORD + new java.io.File("raw").length()); } }""",
            JAVA,
            additional_files=zipped(
                {
                    "Helper.java": 'class Helper { static String WORD = "é"; }',
                    "raw": b"\xff\xfe\r\n",
                }
            ),
        )
        self.assertEqual(result["stdout"], "é4", result["compile_output"])

    def test_a_multi_file_program_is_built_and_started_by_its_own_scripts(self):
        def run(files):
            return self.run_program("", 89, stdin="4", additional_files=zipped(files))

        source = '#include <stdio.h>\nint main() { printf("%c", getchar() + 1); }'
        files = {"src/a.c": source, "compile": "gcc -o a src/a.c", "run.sh": "./a > b; cat b"}
        result = run(files)
        self.assertEqual((result["stdout"], result["source_code"]), ("5", None), result)
        self.assertEqual(run({"run": "cat"})["stdout"], "4")
        self.assertEqual(run({**files, "src/a.c": "?"})["status"]["id"], 6)
        self.assertEqual(run({"other": ""})["status"]["id"], 11)
        status, errors = self.call("POST", "/submissions", {**HELLO, "language_id": 89})
        self.assertEqual((status, set(errors)), (422, {"source_code", "additional_files"}))

    def test_what_is_refused_gets_422_and_the_reason(self):
        for field, value, reason in [
            ("language_id", 150000, "language with id 150000 doesn't exist"),
            ("language_id", None, "can't be blank"),
            ("source_code", " ", "can't be blank"),
            ("enable_network", True, "enabling network is not allowed"),
            ("wall_time_limit", 1e9, "must be less than or equal to 60"),
            ("cpu_time_limit", "soon", "is not a number"),
            ("command_line_arguments", "'open", "quote"),
            ("callback_url", "http://127.0.0.1:1/", "has not listed"),
            ("additional_files", "?", "base64"),
            ("additional_files", zipped({"../up": ""}), "../up"),
            ("additional_files", zipped({"solution/a": ""}), "named solution"),
            ("additional_files", zipped({"big": bytes(9 << 20)}), "8 MiB"),
        ]:
            with self.subTest(reason):
                status, errors = self.call("POST", "/submissions", {**HELLO, field: value})
                self.assertEqual((status, list(errors)), (422, [field]))
                self.assertIn(reason, errors[field][0])

    def test_wrong_calls(self):
        for method, path, body, status in [
            ("GET", "/submissions/no-such-token", None, 404),
            ("GET", "/languages/1", None, 404),
            ("PUT", "/submissions", None, 404),
            ("POST", "/submissions?fields=stdout,colour", HELLO, 400),
            ("POST", "/submissions", "{", 400),
            ("POST", "/submissions", "[" * 1_000_000, 400),
            ("POST", "/submissions", "x" * (17 << 20), 413),
            ("POST", "/submissions/batch", {"submissions": [HELLO] * 21}, 400),
            ("POST", "/submissions/batch", {"submissions": [1]}, 422),
            ("GET", "/submissions/batch", None, 400),
            ("GET", "/submissions", None, 403),
            ("POST", "/authorize", None, 403),
        ]:
            with self.subTest(f"{method} {path}"):
                self.assertEqual(self.call(method, path, body)[0], status)

    def test_a_form_will_do(self):
        form = urllib.parse.urlencode({"language_id": PYTHON, "source_code": "print(1 + 1, '&é')"})
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        result = self.call("POST", "/submissions?wait=true", form, **kind)[1]
        self.assertEqual(result["stdout"], "2 &é\n")

    def test_a_batch_compiles_once_and_keeps_its_order(self):
        source = f"// {time.time()}\n#include <stdio.h>\nint main() {{ putchar(getchar()); }}"
        batch = [
            {"language_id": C, "source_code": source, "stdin": c, "expected_output": c}
            for c in "abcdefgh"
        ]
        status, created = self.call("POST", "/submissions/batch", {"submissions": [*batch, {}]})
        self.assertEqual((status, list(created.pop())), (201, ["language_id", "source_code"]))
        tokens = [each["token"] for each in created]
        cached = []
        for token in tokens:
            self.finished(token)
            status = [ROOT / "build/bin/juiz", "status", token, "--json"]
            shown = subprocess.check_output([*status, "--server", self.server.address()])
            cached.append(json.loads(shown.splitlines()[0])["compile"]["cached"])
        self.assertEqual(cached.count(False), 1)
        found = self.call("GET", f"/submissions/batch?fields=stdout&tokens={','.join(tokens)},x")[1]
        self.assertEqual(found["submissions"], [{"stdout": c} for c in "abcdefgh"] + [None])

    def test_a_callback_is_a_put_in_base64(self):
        url = f"http://{self.receiver_host}/done"
        token = self.call("POST", "/submissions", {**HELLO, "callback_url": url})[1]["token"]
        self.receiver.settimeout(60)
        with self.receiver.accept()[0] as caller, caller.makefile("rb") as request:
            self.assertEqual(request.readline(), b"PUT /done HTTP/1.1\r\n")
            body = request.read(int(http.client.parse_headers(request)["content-length"]))
            caller.sendall(b"HTTP/1.1 204 No Content\r\n\r\n")
        shown = self.call("GET", f"/submissions/{token}?base64_encoded=true")[1]
        self.assertEqual(json.loads(body), shown)
        self.assertEqual(shown["stdout"], b64(b"hello\n"))

    def test_only_pages_of_listed_origins_may_call(self):
        self.assertEqual(self.call("POST", "/submissions", HELLO, Origin="https://x.test")[0], 403)
        self.assertIsNone(self.response.headers["Access-Control-Allow-Origin"])
        site = {"Origin": "https://site.test", "Access_Control_Request_Headers": "x-auth-token"}
        self.assertEqual(self.call("OPTIONS", "/submissions", **site)[0], 200)
        self.assertEqual(self.response.headers["Access-Control-Allow-Headers"], "x-auth-token")
        self.assertEqual(self.call("POST", "/submissions", HELLO, **site)[0], 201)
        self.assertEqual(self.response.headers["Access-Control-Allow-Origin"], "https://site.test")

    def test_the_other_routes(self):
        self.run_program("pass")
        self.assertEqual([each["id"] for each in self.call("GET", "/statuses")[1]], [*range(1, 15)])
        self.assertEqual(self.call("GET", "//version"), (200, "1.13.1"))
        self.assertEqual(self.call("GET", "/languages/54")[1]["source_file"], "main.cpp")
        self.assertIs(self.call("GET", "/languages/all")[1][0]["is_archived"], False)
        self.assertEqual(len(self.call("GET", "/config_info")[1]), 39)
        self.assertGreater(self.call("GET", "/statistics")[1]["submissions"]["today"], 0)
        self.assertGreater(self.call("GET", "/workers")[1][0]["available"], 0)
        self.assertIn("Mem", self.call("GET", "/system_info")[1])
        for path in ("/isolate", "/license"):
            self.assertIn("Juiz", self.call("GET", path)[1])


class Guarded(Door):
    def setUp(self):
        self.server = Server(self.addCleanup)
        self.admin = self.server.token("jury", "admin")
        self.headers = {"X-Auth-Token": self.server.token("site", "submitter")}

    def test_tokens(self):
        rival = {"X-Auth-Token": self.server.token("rival", "submitter")}
        admin = {"X-Auth-User": self.admin}
        self.server.start("--http", "127.0.0.1:0")
        self.assertEqual(self.call("POST", "/authenticate")[0], 200)
        self.assertEqual(self.call("GET", "/about", **{"X-Auth-Token": ""}), (401, ""))
        self.assertEqual(self.call("POST", "/authorize", **admin)[0], 200)
        refused = self.call("POST", "/submissions", {**HELLO, "compiler_options": "-O0"})
        self.assertEqual(
            refused[1], {"compiler_options": ["setting compiler options is not allowed"]}
        )

        first, second = (self.run_program("print(1)")["token"] for _ in range(2))
        asleep = self.call("POST", "/submissions", ASLEEP)[1]["token"]
        self.assertEqual(self.call("GET", "/submissions/" + first, **rival)[0], 404)
        not_admin = {"X-Auth-User": self.headers["X-Auth-Token"]}
        self.assertEqual(self.call("GET", "/submissions", **not_admin)[0], 403)
        self.assertEqual(self.call("DELETE", "/submissions/" + first, **not_admin)[0], 403)
        page = self.call("GET", "/submissions?page=2&per_page=1&fields=token", **admin)[1]
        self.assertEqual(page["submissions"], [{"token": second}])
        self.assertEqual([*page["meta"].values()], [2, 3, 1, 3, 3])
        self.assertEqual(self.call("DELETE", "/submissions/" + asleep, **admin)[0], 400)
        self.assertEqual(self.call("DELETE", "/submissions/" + first, **admin)[1]["stdout"], "MQo=")
        self.assertEqual(self.call("GET", "/submissions/" + first)[0], 404)

    def test_tls(self):
        key, certificate = self.server.folder / "key", self.server.folder / "certificate"
        subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
            + ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
            check=True,
            capture_output=True,
        )
        self.server.start("--http", "127.0.0.1:0", "--tls-cert", certificate, "--tls-key", key)
        trust = ssl.create_default_context(cafile=certificate)
        self.connect = lambda: http.client.HTTPSConnection(
            self.server.address("API"), context=trust
        )
        self.assertEqual(self.run_program("print(1)")["stdout"], "1\n")

    def stop_while_one_waits(self, *flags):
        self.server.start("--http", "127.0.0.1:0", *flags)
        slow = {"language_id": C, "source_code": "int sleep(); int main() { sleep(2); }"}
        waiting = self.connect()
        self.addCleanup(waiting.close)
        waiting.request("POST", "/submissions?wait=true", json.dumps(slow), self.headers)
        while self.call("GET", "/statistics")[1]["submissions"]["total"] == 0:
            time.sleep(0.01)
        self.server.process.terminate()
        while "draining" not in self.server.log():
            time.sleep(0.01)
        return waiting

    def test_no_wait_begins_at_shutdown(self):
        self.stop_while_one_waits("--slots", "0")
        self.assertEqual(self.call("POST", "/submissions?wait=true", HELLO)[0], 503)
        self.server.process.terminate()

    def test_one_who_waits_at_shutdown_gets_the_verdict(self):
        waiting = self.stop_while_one_waits()
        self.assertEqual(json.load(waiting.getresponse())["status"]["id"], 3)
        self.assertEqual(self.server.process.wait(), 0)

    def test_an_address_needs_a_real_port(self):
        for address in ["2358", "127.0.0.1:65536"]:
            with self.assertRaisesRegex(RuntimeError, "is not HOST:PORT"):
                self.server.start("--http", address)

    def test_those_who_wait_or_dawdle_shut_nobody_out(self):
        self.server.start(
            "--http", "127.0.0.1:0", "--slots", "0", "--queue-limit", "513", "--drain-time", "0.2"
        )
        waiting = [self.connect() for _ in range(512)]
        for connection in waiting:
            connection.request("POST", "/submissions?wait=true", json.dumps(HELLO), self.headers)
        while self.call("GET", "/workers")[1][0]["size"] < len(waiting):
            time.sleep(0.05)
        status, refusal = self.call("POST", "/submissions?wait=true", HELLO)
        self.assertEqual(status, 503)
        self.assertIn("waiting", refusal["error"])
        # Another caller still has a seat.
        admin = {"X-Auth-Token": self.admin}
        waiting.append(self.connect())
        waiting[-1].request("POST", "/submissions?wait=true", json.dumps(HELLO), admin)

        dawdling = [self.connect() for _ in range(700)]
        for connection in dawdling:
            connection.connect()
            self.addCleanup(connection.close)
        self.assertEqual(self.call("POST", "/submissions", HELLO)[0], 201)
        self.assertEqual(
            self.call("POST", "/submissions", HELLO), (503, {"error": "queue is full"})
        )

        # A byte now and then buys no time.
        slow = dawdling[-1].sock
        slow.sendall(b"GET /about HTTP/1.1\r\nX: ")
        with self.assertRaises(ConnectionError):
            for _ in range(600):
                slow.sendall(b"x")
                time.sleep(0.1)

        self.server.process.terminate()
        for connection in waiting:
            self.assertEqual(json.load(connection.getresponse())["status"]["id"], 1)
            connection.close()
        self.assertEqual(self.server.process.wait(), 0)


if __name__ == "__main__":
    unittest.main()
