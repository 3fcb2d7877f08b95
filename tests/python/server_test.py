"""Importing, submitting, webhooks, tokens and TLS, against a running juizd."""

import base64
import json
import os
import shutil
import subprocess
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

import juiz
from support import BIN, DOUBLE, Case


class ServerTest(Case):
    def setUp(self):
        super().setUp()
        for number in range(1, 5):
            self.write(f"double/{number}.in", f"{number}\n")
            self.write(f"double/{number}.ans", f"{2 * number}\n")
        self.package = self.folder / "double"

    def connect(self, *flags):
        self.server, address = self.serve(*flags)
        judge = juiz.connect(address, retries=8)
        self.addCleanup(judge.close)
        return judge

    def test_a_package_has_the_version_that_the_command_line_gives(self):
        judge = self.connect()
        self.write("double/10.in", "5" + " " * 600_000)
        self.write("double/.DS_Store", "litter")
        self.write("double/empty.txt", "")
        (self.package / "10.ans").symlink_to("ten.txt")
        self.write("double/ten.txt", "10\n")
        problem = judge.import_problem(self.package)
        self.assertEqual((problem.id, problem.test_count), ("double", 5))
        self.assertEqual(judge.evaluate(DOUBLE, language="python", problem="double").passed, 5)
        command = [BIN / "juiz", "import", self.package, "--json", "--server", judge.address]
        self.assertIn(
            problem.version, subprocess.run(command, capture_output=True, text=True).stdout
        )
        for kind in "zip", "gztar":
            archive = shutil.make_archive(str(self.package), kind, self.package)
            self.assertEqual(judge.import_problem(archive, id="packed").version, problem.version)

    def test_nothing_outside_a_package_is_read_or_written(self):
        judge = self.connect()
        (self.package / "5.in").symlink_to(self.write("private", "1"))
        with zipfile.ZipFile(self.folder / "climbs.zip", "w") as archive:
            archive.writestr(str(self.folder / "private"), "2")
        for path, cause in (
            (self.package, "link out of"),
            (self.folder / "climbs.zip", "leaves the archive"),
            (self.write("text.zip", "text"), "cannot be read"),
        ):
            self.assertRaisesRegex(juiz.RequestError, cause, judge.import_problem, path)
        self.assertEqual((self.folder / "private").read_text(), "1")

    def test_watching_goes_on_after_a_crash(self):
        flags = "--slots", "1", "--lease-time", "1"
        judge = self.connect(*flags)
        judge.import_problem(self.package)
        fields = {"problem": "double", "language": "python", "idempotency_key": "one"}
        source = "import time; time.sleep(0.3); " + DOUBLE
        id = judge.submit(source, **fields).id
        changes = judge.watch(id)
        next(change for change in changes if change.tests)
        self.server.kill()
        self.server.wait()
        self.serve(*flags, listen=judge.address)
        self.assertEqual(judge.submit(source, **fields).id, id)
        *_, last = changes
        self.assertEqual([test.name for test in last.tests], ["1.in", "2.in", "3.in", "4.in"])
        self.assertEqual((last.result.passed, last.result), (4, judge.wait(id)))

    def test_a_submission_with_no_result_raises(self):
        judge = self.connect("--slots", "0", "--expiry-time", "3")
        cancelled, expired = (judge.submit("1", problem="bits", language="python") for _ in "12")
        self.assertIs(judge.cancel(cancelled.id).state, juiz.State.CANCELLED)
        self.assertRaisesRegex(juiz.RequestError, "cancelled", judge.wait, cancelled.id)
        self.assertRaisesRegex(juiz.JudgeError, "the judge failed", judge.wait, expired.id)

    def test_a_server_that_is_gone_raises(self):
        server, address = self.serve(listen=f"unix:{self.folder}/socket")
        server.kill()
        server.wait()
        with juiz.connect(address, retries=1) as judge, self.assertRaises(juiz.JudgeError):
            judge.evaluate(DOUBLE, language="python", tests=[("1", "2")])

    def test_webhooks(self):
        posts = []

        class Receiver(BaseHTTPRequestHandler):
            def do_POST(self):
                posts.append((self.rfile.read(int(self.headers["Content-Length"])), self.headers))
                self.send_response_only(204)
                self.end_headers()

        secret, other = (f"whsec_{base64.b64encode(os.urandom(32)).decode()}" for _ in "12")
        with HTTPServer(("127.0.0.1", 0), Receiver) as receiver:
            host = f"127.0.0.1:{receiver.server_port}"
            file = self.write("secret", secret)
            judge = self.connect("--webhook-host", host, "--webhook-secret-file", file)
            judge.import_problem(self.package)
            url = f"http://{host}/"
            id = judge.submit("print(2)", problem="double", language="python", webhook_url=url).id
            receiver.timeout = 60
            receiver.handle_request()
        ((body, headers),) = posts
        hook = juiz.verify_webhook(body, headers, f"\ufeff{other}\r\n{secret}\r\n")
        self.assertEqual((hook.id, hook.verdict, hook.passed), (id, juiz.Verdict.WRONG_ANSWER, 1))
        changed = json.dumps(json.loads(body), indent=1).encode()
        for wrong in (changed, headers, secret), (body, headers, other), (body, {}, secret):
            self.assertRaises(juiz.WebhookError, juiz.verify_webhook, *wrong)
        with self.assertRaisesRegex(juiz.WebhookError, "timestamp"):
            juiz.verify_webhook(body, headers, secret, tolerance_seconds=-1)
        self.assertRaises(ValueError, juiz.verify_webhook, body, headers, "")

    def test_a_withheld_score_is_marked(self):
        command = [BIN / "juizd", "--data", self.folder / "data", "token", "add"]
        tokens = [
            subprocess.run([*command, *words], capture_output=True, text=True).stdout
            for words in (
                ["jury", "--role=admin"],
                ["team", "--role=submitter", "--feedback=verdict"],
            )
        ]
        address = self.serve()[1]
        with juiz.connect(address, token=tokens[0]) as jury:
            jury.import_problem(self.package)
            with juiz.connect(address, token=tokens[1]) as team:
                sent = team.submit(DOUBLE, language="python", problem="double")
                *_, withheld = team.watch(sent.id)
            *_, full = jury.watch(sent.id)
        self.assertEqual((withheld.feedback_level, withheld.result.score), ("verdict", 0))
        self.assertEqual((full.feedback_level, full.result.lower_is_better), ("full", False))
        self.assertGreater(full.result.score, 0)

    def test_tokens_and_tls(self):
        key, chain = self.folder / "key.pem", self.folder / "chain.pem"
        request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
        command = [*request.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", chain]
        subprocess.run(command, check=True, capture_output=True)
        command = [BIN / "juizd", "--data", self.folder / "data", "token", "add", "jury"]
        token = subprocess.run([*command, "--role=admin"], capture_output=True, text=True).stdout
        address = "https://" + self.serve("--tls-cert", chain, "--tls-key", key)[1]
        variables = {"JUIZ_SERVER": address, "JUIZ_TOKEN": token, "JUIZ_CA": str(chain)}
        with mock.patch.dict(os.environ, variables):
            with juiz.connect() as judge:
                self.assertEqual(judge.import_problem(self.package).test_count, 4)
            with juiz.connect(token="") as judge, self.assertRaises(juiz.RequestError) as caught:
                judge.evaluate(DOUBLE, language="python", problem="double")
            self.assertEqual(caught.exception.reason, "TOKEN_NEEDED")
            self.assertRaisesRegex(juiz.RequestError, "https", juiz.connect, address[8:])
        with juiz.connect(address, token=token, retries=0) as judge:
            self.assertRaises(juiz.JudgeError, judge.import_problem, self.package)
