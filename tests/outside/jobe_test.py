"""Jobe's REST API, as Moodle's CodeRunner calls it."""

import base64
import http.client
import json
import unittest
from contextlib import closing

from server import Server

# Each doubles a number.
PROGRAMS = {
    "c": '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }',
    "cpp": "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n << '\\n'; }",
    "java": """class Helper {} public class Twice { public static void main(String[] a) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }""",
    "nodejs": "console.log(2 * require('fs').readFileSync(0, 'utf8'))",
    "pascal": "var n: integer; begin read(n); writeln(2 * n) end.",
    "php": '<?php echo 2 * intval(fgets(STDIN)), "\\n";',
    "python3": "print(2 * int(input()))",
}


class JobeCase(unittest.TestCase):
    def call(self, method, resource, body=None, key=None):
        headers = {"Content-Type": "application/json", **({"X-API-KEY": key} if key else {})}
        with closing(http.client.HTTPConnection(self.server.address("API"))) as connection:
            path = f"/jobe/index.php/restapi/{resource}"
            connection.request(method, path, body and json.dumps(body), headers)
            reply = connection.getresponse()
            text = reply.read()
        return reply.status, json.loads(text) if text else None

    def post(self, source, language="python3", key=None, **fields):
        spec = {"language_id": language, "sourcecode": source, **fields}
        return self.call("POST", "runs/", {"run_spec": spec}, key)

    def result(self, *arguments, **fields):
        status, result = self.post(*arguments, **fields)
        self.assertEqual(status, 200, result)
        return result["outcome"], result["stdout"], result["stderr"], result["cmpinfo"]

    def put(self, name, content, key=None):
        body = {"file_contents": base64.b64encode(content).decode()}
        return self.call("PUT", f"files/{name}", body, key)[0]


class Runs(JobeCase):
    @classmethod
    def setUpClass(cls):
        cls.server = Server(cls.addClassCleanup).start("--http", "127.0.0.1:0")

    def test_each_language_is_listed_and_runs(self):
        versions = dict(self.call("GET", "languages")[1])
        for language, source in PROGRAMS.items():
            with self.subTest(language):
                self.assertRegex(versions[language], r"^\d+\.\d")
                self.assertEqual(self.result(source, language, input="21"), (15, "42\n", "", ""))
                # CodeRunner gives this name to all but Java.
                named = {"sourcefilename": f"__tester__.{language}"} if language != "java" else {}
                self.assertEqual(self.result(source, language, input="1", **named)[:2], (15, "2\n"))
                outcome = 12 if language == "nodejs" else 11
                self.assertEqual(self.result("<?php this ( is wrong", language)[0], outcome)

    def test_standard_error_decides_and_the_status_does_not(self):
        self.assertEqual(self.result("exit(3)"), (15, "", "", ""))
        self.assertEqual(self.result("import os; os.write(2, b'x')"), (12, "", "x", ""))
        self.assertEqual(self.result("exit('time limit exceeded')"), (13, "", "", ""))
        self.assertEqual(self.result("import os; os.abort()")[0], 12)

    def test_any_message_of_a_compiler_is_an_error(self):
        source = "int main() { int unused; }"
        self.assertIn("prog.c:1", self.result(source, "c")[3])
        self.assertEqual(self.result(source, "c", parameters={"compileargs": ["-Wall"]})[0], 11)
        self.assertEqual(self.result(source, "c", parameters={"compileargs": []})[0], 15)
        self.assertEqual(self.result(source, "c", parameters={"compileargs": ["-c"]})[0], 11)

    def test_limits(self):
        endless = "print('early', flush=True)\nwhile True: pass"
        self.assertEqual(self.result(endless, parameters={"cputime": 0.3}), (13, "early\n", "", ""))
        large = self.result("b'x' * 10**8", parameters={"memorylimit": "50"})
        self.assertEqual(large, (12, "", "Memory limit exceeded\n", ""))
        self.assertEqual(self.result("b'x' * 10**8", parameters={"memorylimit": 0})[0], 15)
        outcome, output, *_ = self.result("print('x' * 10**7)", parameters={"streamsize": 1})
        self.assertEqual((outcome, len(output)), (15, 1_024_000))
        large_file = "open('f', 'wb').write(bytes(3 << 20))"
        self.assertEqual(self.result(large_file, parameters={"disklimit": 1})[0], 12)

    def test_arguments_are_words_that_no_shell_reads(self):
        arguments = ["a b", "'c d'", "$(id);", "*", ">x"]
        result = self.result("import sys; print(sys.argv)", parameters={"runargs": arguments})
        self.assertEqual(result[1], str(["prog.py", "a", "b", "c d", "$(id);", "*", ">x"]) + "\n")
        self.assertEqual(self.post("", parameters={"runargs": ["'open"]})[0], 400)

    def test_a_template_may_start_other_programs(self):
        source = f"""import subprocess
open("a.c", "w").write({PROGRAMS["c"]!r})
subprocess.run(["gcc", "a.c"], check=True)
subprocess.run("echo 2 | ./a.out | python3 -c 'print(input() * 2)'", shell=True)"""
        self.assertEqual(self.result(source), (15, "44\n", "", ""))

    def test_bytes_that_are_not_text(self):
        self.assertEqual(self.result("print('é\\1')")[1], "é\1\n")
        raw = "import os; os.write(1, b'\\xff\\1\\t\\xc3\\xa9')"
        self.assertEqual(self.result(raw)[1], "\\xff\\x01\t\\xc3\\xa9")

    def test_files(self):
        listed = {"file_list": [["0123abcd", "data.txt"]], "sourcefilename": "my prog.py"}
        source = "print(__file__, open('data.txt', 'rb').read())"
        self.assertEqual(self.call("HEAD", "files/0123abcd")[0], 404)
        self.assertEqual(self.post(source, **listed)[0], 404)
        for content in (b"first\r\n", b""):
            self.assertEqual(self.put("0123abcd", content), 204)
            self.assertEqual(self.call("HEAD", "files/0123abcd")[0], 204)
            self.assertEqual(self.result(source, **listed)[1], f"my prog.py {content}\n")
        self.assertEqual(self.call("PUT", "files/0123abcd", {"file_contents": "%"})[0], 400)

    def test_refusals_are_strings(self):
        for reply, words in (
            (self.call("POST", "runs", {"other": 1}), "No run_spec"),
            (self.post(None), "attribute 'sourcecode'"),
            (self.post("", "cobol"), "Language 'cobol' is not known"),
            (self.post("", parameters={"cputime": 121}), "(120 secs)"),
            (self.post("", sourcefilename="../a.py"), "illegal"),
            (self.post("", sourcefilename="-c"), "illegal"),
            (self.post("", file_list=[["0123abcd", ".."]]), "Invalid file specifier"),
            (self.post("", file_list="0123abcd"), "Invalid file specifier"),
        ):
            self.assertEqual(reply[0], 400)
            self.assertIn(words, reply[1])


class Operators(JobeCase):
    def test_tokens_are_keys_and_files_are_their_callers(self):
        self.server = Server(self.addCleanup)
        first, second = (self.server.token(name, "submitter") for name in ("first", "second"))
        self.server.start("--http", "127.0.0.1:0")
        self.assertEqual([self.post("", key=key)[0] for key in (None, "x", first)], [403, 403, 200])
        self.put("0123abcd", b"tests", first)
        self.assertEqual(self.call("HEAD", "files/0123abcd", key=first)[0], 204)
        self.assertEqual(self.call("HEAD", "files/0123abcd", key=second)[0], 404)

    def test_the_files_that_were_used_least_recently_go(self):
        self.server = Server(self.addCleanup, shares_cache=False)
        self.server.start("--http", "127.0.0.1:0", "--cache-size", "1")
        for number in range(10):
            self.put(f"file000{number}", bytes(200_000))
            self.assertEqual(self.call("HEAD", "files/file0000")[0], 204)
        self.assertEqual(self.call("HEAD", "files/file0001")[0], 404)
        kept = sum(file.stat().st_size for file in self.server.data.glob("jobe/*/files/*"))
        self.assertLess(kept, 1 << 20)

    def test_tracebacks_name_no_folder_in_either_sandbox(self):
        for sandbox in ("auto", "landlock"):
            self.server = Server(self.addCleanup)
            self.server.start("--http", "127.0.0.1:0", "--sandbox", sandbox)
            self.assertIn('File "prog.py", line 1', self.result("1 / 0")[2])

    def test_a_server_that_takes_no_own_tests(self):
        self.server = Server(self.addCleanup).start("--http", "127.0.0.1:0", "--no-own-tests")
        self.assertEqual((self.post("")[0], self.put("0123abcd", b"")), (403, 403))


if __name__ == "__main__":
    unittest.main()
