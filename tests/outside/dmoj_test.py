"""What a DMOJ site gets from its judge."""

import contextlib
import shutil
import threading
import unittest

from dmoj_bridge import KEY, Bridge
from platform_case import PlatformCase
from server import ROOT

ECHO = "read -r n; echo $n\n"
# Every language that is offered is first tested, which would take long.
KEPT_LANGUAGES = ("bash", "c", "c99", "python", "build-script", "checktestdata")
BATCHES = """
pretest_test_cases:
- {in: "1", out: "1", points: 7}
test_cases:
- {in: "2", out: "2", points: 5}
- {points: 20, batched: [{in: "3", out: "3"}, {in: "4", out: "4"}]}
- {points: 30, dependencies: [1], batched: [{in: "5", out: "5"}]}
- {points: 45, batched: [{in: "6", out: "6"}]}
"""
HALF = """
from dmoj.result import CheckerResult
def check(process_output, judge_output, point_value, **_):
    return CheckerResult(True, point_value / 2, "half", "of the points")
"""


def wrong_on(number):
    return f"read -r n; [ $n = {number} ] || echo $n"


class DmojCase(PlatformCase):
    def setUp(self):
        super().setUp()
        self.bridge = Bridge(self.addCleanup)
        self.add_problem("one", 'test_cases: [{in: "1", out: "1", points: 10}]')

    def add_problem(self, path, settings, **files):
        numbers = {str(n): f"{n}\n" for n in range(1, 7)}
        for name, text in {**numbers, **files, "init.yml": settings}.items():
            self.write(f"problems/{path}/{name}", text)

    def start(self, *flags, key=KEY, host="127.0.0.1"):
        files = (ROOT / "services/language/data/languages").rglob("*.yaml")
        off = "".join(f"{file.stem}: off\n" for file in files if file.stem not in KEPT_LANGUAGES)
        own = ["--dmoj", f"{host}:{self.bridge.port}", "--dmoj-name", "juiz", "--slots", "2"]
        own += ["--dmoj-problems", self.server.folder / "problems", "--metrics", "127.0.0.1:0"]
        own += ["--languages", self.write("languages.yaml", off)]
        self.server.start(*own, *flags, launcher=["env", f"JUIZ_DMOJ_KEY={key}"])

    def connect(self, *flags):
        self.start(*flags)
        return self.bridge.accept()


class Grading(DmojCase):
    def test_offers_its_languages_and_problems_and_answers_pings(self):
        self.add_problem("2026/spring/deep", BATCHES)
        site = self.connect()
        self.assertEqual(site.handshake["id"], "juiz")
        self.assertEqual([code for code, _ in site.handshake["problems"]], ["deep", "one"])
        self.assertEqual(set(site.handshake["executors"]), {"BASH", "C", "PY3"})
        [[name, version]] = site.handshake["executors"]["PY3"]
        self.assertEqual((name[:6], version[0]), ("python", 3))
        site.send("ping", when=12.5)
        answer = site.receive()
        self.assertEqual((answer["name"], answer["when"]), ("ping-response", 12.5))
        self.assertGreaterEqual(answer["load"], 0)
        self.expect_no_process_shows(KEY)

    def test_gives_each_status(self):
        self.add_problem("short", '{output_limit_length: 99, test_cases: [{in: "1", out: "1"}]}')
        site = self.connect()
        right = site.judge("one", "print(input())", "PY3")
        self.assertEqual(
            right.names,
            ["submission-acknowledged", "grading-begin", "test-case-status", "grading-end"],
        )
        self.assertEqual((right.statuses, right.points), ("AC", 10))
        for source, fields, status in (
            ("echo 2", {}, "WA"),
            ("exit 3", {}, "IR"),
            ("while :; do :; done", {"time_limit": 0.1}, "TLE"),
            ("x=$(head -c 60000000 /dev/zero | tr '\\0' x)", {"memory_limit": 16384}, "MLE"),
        ):
            stored = site.judge("one", source, **fields)
            self.assertEqual((stored.statuses, stored.points), (status, 0))
        self.assertEqual(site.judge("short", "seq 1000").statuses, "OLE")
        [crash] = site.judge("one", "kill -SEGV $$").cases
        self.assertEqual((crash["status"], crash["feedback"]), ("RTE", "segmentation fault"))
        [long] = site.judge("one", "printf '\\xff%0100d' 0").cases
        self.assertEqual(long["output"], "\ufffd" + "0" * 63)
        failed = site.judge("one", "int main( {", "C")
        self.assertEqual(failed.names, ["submission-acknowledged", "compile-error"])
        self.assertIn("error", failed.last["log"])
        self.assertIn('results_total{platform="dmoj"} 8', self.status_page("metrics"))

    def test_batches_pretests_and_short_circuits(self):
        self.add_problem("batches", BATCHES)
        site = self.connect()
        for source, fields, statuses, points in (
            (ECHO, {}, "AC AC AC AC AC AC", 100),
            (wrong_on(1), {}, "WA SC SC SC SC SC", 0),
            (wrong_on(2), {}, "AC WA AC AC AC AC", 95),
            (wrong_on(3), {}, "AC AC WA SC SC AC", 50),
            (wrong_on(3), {"short_circuit": True}, "AC AC WA SC SC SC", 5),
            (wrong_on(2), {"pretests": True}, "AC", 7),
        ):
            stored = site.judge("batches", source, **fields)
            self.assertEqual((stored.statuses, stored.points), (statuses, points))
            self.assertEqual(stored.packets[1]["pretested"], "pretests" in fields)
        batches = [case["batch"] for case in site.judge("batches", ECHO).cases]
        self.assertEqual(batches, [None, None, 1, 1, 2, 3])
        self.assertEqual(site.judge("one", ECHO, pretests=True).points, 10)

    def test_partial_points_and_feedback(self):
        settings = '{checker: half.py, test_cases: [{in: "1", out: "1", points: 9}]}'
        self.add_problem("half", settings, **{"half.py": HALF, "problem.xml": "<problem/>"})
        [case] = self.connect().judge("half", ECHO).cases
        shown = [case[key] for key in ("status", "points", "total-points", "feedback")]
        self.assertEqual(shown, ["AC", 4.5, 9, "half"])
        self.assertEqual(case["extended-feedback"], "of the points")

    def test_what_cannot_be_judged_is_an_internal_error(self):
        self.add_problem("custom", "{custom_judge: judge.py, test_cases: []}")
        settings = '{checker: bad.py, test_cases: [{in: "1", out: "1"}]}'
        self.add_problem("bad", settings, **{"bad.py": "def check(*_, **__): return 1 / 0"})
        site = self.connect()
        for arguments, fields, words in (
            (["custom", ECHO], {}, "custom_judge"),
            (["bad", ECHO], {}, "ZeroDivisionError"),
            (["../one", ECHO], {}, "no folder holds"),
            (["one", ECHO, "TURING"], {}, "no language"),
            (["one", None], {}, "malformed"),
            (["one", ECHO], {"time_limit": -1}, "time limit"),
        ):
            self.assertIn(words, site.judge(*arguments, **fields).last["message"])
        self.assertEqual(site.judge("one", ECHO).points, 10)

    def test_a_link_that_leads_nowhere_is_passed_over(self):
        (self.server.folder / "problems/one/.#init.yml").symlink_to("/no/such/file")
        self.assertEqual(self.connect().judge("one", ECHO).points, 10)

    def test_notices_changed_folders(self):
        site = self.connect()
        self.assertEqual(site.judge("one", ECHO).statuses, "AC")
        self.write("problems/one/init.yml", 'test_cases: [{in: "1", out: "2", points: 10}]')
        self.assertEqual(site.judge("one", ECHO).statuses, "WA")
        self.write("problems/one/2", "1\n")
        self.assertEqual(site.judge("one", ECHO).statuses, "AC")
        self.add_problem("new", BATCHES)
        shutil.rmtree(self.server.folder / "problems/one")
        while [code for code, _ in site.until("supported-problems")[-1]["problems"]] != ["new"]:
            continue
        self.assertEqual(site.judge("new", ECHO).points, 100)

    def test_aborts(self):
        site = self.connect()
        site.request("one", "sleep 100", time_limit=60)
        site.until("grading-begin")
        site.send("ping", when=1)
        self.assertEqual(site.receive()["name"], "ping-response")
        site.send("terminate-submission")
        self.assertEqual(site.result().names, ["submission-terminated"])
        site.send("terminate-submission")
        self.eventually(lambda: "juiz_slots_busy 0" in self.status_page("metrics"))
        self.assertEqual(site.judge("one", ECHO).points, 10)


class Connections(DmojCase):
    def accept_for_ever(self):
        def accept():
            with contextlib.suppress(OSError):
                while True:
                    self.bridge.accept()

        threading.Thread(target=accept, daemon=True).start()

    def test_a_wrong_key(self):
        self.accept_for_ever()
        self.start(key="not this")
        self.expect_one_error("check its name and key")

    def test_a_wrong_address(self):
        self.bridge.listener.close()
        self.start()
        self.expect_one_error("cannot reach the bridge")

    def test_certificates_are_checked(self):
        context, chain = self.make_certificate()
        self.bridge = Bridge(self.addCleanup, context)
        self.start("--dmoj-tls", "--platform-ca", chain, host="localhost")
        self.assertEqual(self.bridge.accept().judge("one", "#" * 500_000 + "\n" + ECHO).points, 10)
        self.stop()
        self.accept_for_ever()
        self.start("--dmoj-tls", host="localhost")
        self.expect_one_error("certificate is not trusted")

    def test_flags_that_cannot_work_stop_the_start(self):
        rest = ["--dmoj-name", "juiz", "--dmoj-key-file", self.write("key", KEY), "--dmoj-problems"]
        self.assertIn("HOST:PORT", self.refusal("--dmoj", "http://localhost", *rest, "."))
        self.assertIn("not a folder", self.refusal("--dmoj", "localhost:1", *rest, "none"))
        self.assertIn("--dmoj-name", self.refusal("--dmoj", "localhost:1"))

    def test_connects_again_whatever_ended_the_connection(self):
        site = self.connect("--platform-timeout", "3")
        for junk in (
            b"",
            b"HTTP/1.1 400 Bad Request\r\n",
            b"\0\0\0\4junk",
            b"\0\0\1\0half of a packet, and then silence",
        ):
            site.request("one", "sleep 100", time_limit=60)
            site.until("grading-begin")
            if junk:
                site.peer.sendall(junk)
            else:
                site.close()
            site = self.bridge.accept()
            self.assertEqual(site.judge("one", ECHO).points, 10)
        self.assertEqual(self.status_page("health"), "serving\n")

    def test_on_sigterm_it_finishes_what_it_holds_and_offers_no_more(self):
        site = self.connect("--dmoj-key-file", self.write("key", f"\ufeff{KEY}\r\n"))
        site.request("one", "sleep 1\n" + ECHO)
        site.until("grading-begin")
        self.server.process.terminate()
        self.assertEqual(site.until("supported-problems")[-1]["problems"], [])
        self.assertEqual(site.result().points, 10)
        self.assertIsNone(site.receive())
        self.assertEqual(self.server.process.wait(60), 0)


if __name__ == "__main__":
    unittest.main()
