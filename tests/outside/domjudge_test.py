"""What a DOMjudge server gets from its judgehosts."""

import io
import shutil
import subprocess
import tarfile
import unittest
from pathlib import Path

from domjudge_case import SUM, DomjudgeCase, sums
from domjudge_server import COMPILE_C, PASSWORD

GUESS = {
    "run": """#!/bin/sh
read -r number < "$1"
while read -r guess; do
  if [ "$guess" = "$number" ]; then echo right; exit 42; fi
  [ "$guess" = 0 ] && exit 43
  echo wrong
done
exit 43
"""
}
# It asks for a second pass on what the first printed, and counts the passes in its folder.
TWO_PASSES = {
    "compare.py": """import pathlib, sys
answer, feedback = pathlib.Path(sys.argv[2]), pathlib.Path(sys.argv[3])
output = sys.stdin.read()
if not (feedback / "seen").exists():
    (feedback / "seen").touch()
    (feedback / "nextpass.in").write_text(output)
    sys.exit(42)
sys.exit(42 if output == answer.read_text() else 43)
"""
}


class Verdicts(DomjudgeCase):
    def test_gives_each_result_by_domjudges_precedence(self):
        self.start(slots=2)
        long_line = "head -c 70000 /dev/zero | tr '\\0' x\n"
        quick = {"time_limit": 0.2}
        self.site.config["timelimit_overshoot"] = "1s&100%"
        cases = [
            (SUM, {}, "correct"),
            ("echo 4", {}, "wrong-answer"),
            ("true", {}, "no-output"),
            (SUM + "exit 3", {}, "run-error"),
            ("kill -SEGV $$", {}, "run-error"),
            ("x=$(head -c 60000000 /dev/zero | tr '\\0' x)", {"memory_limit": 20000}, "run-error"),
            (long_line, {}, "output-limit"),
            (long_line + "exit 1", {}, "run-error"),
            ("while :; do echo x; done", quick, "timelimit"),
            ("sleep 30", quick, "timelimit"),
            ("if", {}, "compiler-error"),
        ]
        judgings = [self.site.submit(source, **options) for source, options, _ in cases]
        self.assertEqual([self.finish(j) for j in judgings], [case[2] for case in cases])
        self.assertEqual(self.site.errors, [])
        self.assertEqual(set(self.site.claims.values()), {"host-0", "host-1"})
        self.assertIn("exitcode: 139\nsignal: 11\n", judgings[4].text("metadata"))
        self.assertEqual(
            judgings[6].text("output_run"),
            "x" * 1000 + "\n[output storage truncated after 1000 B]\n",
        )
        self.assertIn("Syntax error", judgings[-1].compile["text"])

    def test_a_program_that_ends_in_the_overshoot_is_too_slow(self):
        self.start()
        self.site.config["timelimit_overshoot"] = "20s"
        source = """#include <stdio.h>
            #include <time.h>
            int main(void) { while (clock() < CLOCKS_PER_SEC / 4) {} puts("3"); }"""
        judging = self.judge({"a.c": source}, compile=COMPILE_C, extensions=["c"], time_limit=0.1)
        self.assertEqual(judging.result, "timelimit")
        self.assertEqual(judging.text("output_run"), "3\n")

    def test_passes_on_arguments_messages_and_versions(self):
        self.start()
        judging = self.judge("echo oops >&2; echo 4", compare_args="tolerance  $HOME")
        self.assertEqual(judging.text("output_diff"), "arguments: tolerance $HOME\n")
        self.assertEqual(judging.text("team_message"), "not 4\n")
        self.assertEqual(judging.text("output_error"), "oops\n")
        self.assertEqual(self.site.versions, [["shell 1.0", "The command exited with status 3.\n"]])

    def test_tests_reach_the_program_byte_for_byte(self):
        self.start()
        tests = [(b"\xef\xbb\xbf\r\n\0", " ef bb bf 0d 0a 00\n")]
        self.assertEqual(self.judge("od -An -tx1", tests).result, "correct")

    def test_entry_points_and_other_files(self):
        self.start()
        files = {"a.sh": "echo 4", "b.sh": ". ./sum.txt", "sum.txt": SUM}
        detected = self.judge(files)
        self.assertEqual((detected.result, detected.compile["text"]), ("wrong-answer", ""))
        self.assertEqual(detected.compile["entry_point"], "a.sh")
        self.assertEqual(self.judge(files, entry_point="b.sh").result, "correct")
        self.assertIn("extensions: sh", self.judge({"a.txt": SUM}).compile["text"])

    def test_runs_the_jurys_own_run_script(self):
        self.start()
        run = {"run": '#!/bin/sh\nin=$1 out=$2; shift 2\n"$@" < "$in" | rev > "$out"\n'}
        self.assertEqual(self.judge(SUM, [("10 2\n", "21\n")], run=run).result, "correct")

    def test_a_script_may_be_a_source_or_a_binary(self):
        self.start()
        source = self.write("yes.c", "int main(void) { return 42; }")
        subprocess.run(["gcc", "-o", source.with_suffix(""), source], check=True)
        for compare in (
            {"yes.c": source.read_text()},
            {"run": source.with_suffix("").read_bytes()},
        ):
            self.assertEqual(self.judge("true", compare=compare).result, "correct")

    def test_interactive(self):
        self.start()

        def judge(source):
            return self.judge(source, [("2\n", "")], run=GUESS, interactive=True, time_limit=0.3)

        right = judge("echo 1; read -r reply; echo 2; read -r reply")
        self.assertEqual(right.result, "correct")
        self.assertRegex(
            right.text("output_run"),
            r"^\[  0.000s/2\]<: 1\n\n\[.*/6\]>: wrong\n\n\[.*/2\]<: 2\n\n\[.*/6\]>: right\n\n$",
        )
        self.assertEqual(judge("echo 0; while :; do :; done").result, "wrong-answer")
        self.assertEqual(judge("echo 1; exit 1").result, "run-error")
        self.assertEqual(judge("echo 2; read -r reply; exit 1").result, "run-error")
        self.assertEqual(judge("read -r never").result, "timelimit")
        self.assertEqual(judge("true").result, "wrong-answer")

    def test_passes_share_only_what_the_jury_passes_on(self):
        self.start()
        double = "read -r n; [ -e $TMPDIR/seen ] && exit 1; touch $TMPDIR/seen; echo $((2 * n))"

        def judge(answer, limit):
            return self.judge(
                double, [("3\n", answer)], compare=TWO_PASSES, pass_limit=limit
            ).result

        self.assertEqual([judge("12\n", 2), judge("6\n", 2)], ["correct", "wrong-answer"])
        self.assertEqual(judge("12\n", 1), "internal-error")
        self.assertIn("more than 1 passes", self.site.errors[0]["description"])

    def test_stops_when_the_server_says_and_gives_back_the_rest(self):
        self.start()
        tests = [*sums(1), ("1 1\n", "3\n"), *sums(10)]
        lazy = self.judge(SUM, tests)
        self.eventually(lambda: len(self.site.claims) == 2)
        self.assertEqual((lazy.result, len(lazy.runs)), ("wrong-answer", 2))
        self.site.is_lazy = False
        full = self.site.submit(SUM, tests)
        self.eventually(lambda: len(full.runs) == 12)
        self.eventually(
            lambda: 'results_total{platform="domjudge"} 14' in self.status_page("metrics")
        )
        self.assertEqual(self.status_page("health"), "serving\n")

    def test_a_broken_script_disables_that_script(self):
        self.start()
        cases = [
            ("compile", {"run": "#!/bin/sh\necho 'internal-error: no heap'; exit 1"}, "no heap"),
            ("compile", {"run": "#!/bin/sh\nno-such-compiler"}, "lacks"),
            ("compile", {"build": "#!/bin/sh\nexit 1"}, "cannot build"),
            ("run", {"notes.txt": "none"}, "cannot build"),
            ("compare", {"check.c": "this is no C"}, "cannot build"),
            ("compare", {"run": "#!/bin/sh\necho sorry; exit 0"}, "no verdict"),
            ("compare", {"run": "#!/bin/sh\necho sorry; exit 0"}, "no verdict"),
        ]
        for kind, script, words in cases:
            with self.subTest(script=script):
                judging = self.judge(SUM, **{kind: script})
                error, name = self.site.errors[-1], f"{kind}_script_id"
                self.assertEqual((judging.result, judging.runs), ("internal-error", {}))
                self.assertEqual(error["kind"], f"{kind}_script")
                self.assertEqual(error[name], judging.tasks[0][name])
                self.assertIn(words, error["description"])
        self.assertIn("sorry", self.site.errors[-1]["log"])
        self.judge(SUM, run={"run": "#!/bin/sh\nexit 7"}, interactive=True)
        self.assertEqual(self.site.errors[-1]["kind"], "run_script")

    def test_a_limit_out_of_range_disables_only_its_problem(self):
        self.start()
        for limits in ({"time_limit": 4000}, {"output_limit": 0}):
            self.judge(SUM, **limits)
            self.assertEqual(self.site.errors[-1]["kind"], "testcase")
        self.assertEqual(self.judge(SUM).result, "correct")

    def test_a_program_that_the_kernel_cannot_load(self):
        self.start()
        copy = {"run": '#!/bin/sh\ncp "$3" "$1"; chmod +x "$1"'}
        self.assertEqual(self.judge(SUM, compile=copy).result, "correct")
        self.assertEqual(self.judge("#!/none\n" + SUM, compile=copy).result, "run-error")

    def test_files_are_kept_by_hash_and_checked(self):
        self.start()
        self.site.add_task("prefetch", **self.site.test("1 2\n", "3\n"))
        self.assertEqual([self.judge(SUM).result for _ in range(2)], ["correct"] * 2)

        def downloads(kind):
            return sum(f"get_files/{kind}/" in path for path in self.site.requests)

        self.assertEqual([downloads(kind) for kind in ("testcase", "compare")], [1, 1])
        first_source = next(i for i, path in enumerate(self.site.requests) if "/source/" in path)
        self.assertTrue(any("/testcase/" in path for path in self.site.requests[:first_source]))

        [kept] = self.server.data.glob("domjudge/cache/*/files/output")
        kept.chmod(0o644)
        kept.write_text("4\n")
        self.assertEqual((self.judge(SUM).result, downloads("testcase")), ("correct", 2))

        with self.site.lock:
            changed = self.site.submit(SUM, sums(1))
            test = changed.tasks[0]["testcase_id"]
            self.site.files[test]["output"] = b"9\n"
        self.assertEqual((self.finish(changed), changed.runs), ("internal-error", {}))
        self.assertEqual(self.site.errors[0]["testcaseid"], test)

    def test_debug_requests_outlast_a_restart(self):
        self.start()
        task = self.judge("seq 1000").tasks[0]
        self.stop()
        self.start()
        same = {name: task[name] for name in ("submitid", "jobid", "uuid")}
        number, config = self.site.script({"run": '#!/bin/sh\ntar czf "$2" -C "$1" .\n'})
        self.site.add_task(
            "debug_info", **{**same, "uuid": "gone"}, testcase_id=task["testcase_id"]
        )
        self.site.add_task("debug_info", **same, testcase_id=task["testcase_id"])
        self.site.add_task("debug_info", **same, run_script_id=number, run_config=config)
        self.eventually(lambda: len(self.site.debug) == 2)
        self.assertEqual(self.site.debug[0]["output_run"].split()[-1], b"1000")
        with tarfile.open(fileobj=io.BytesIO(self.site.debug[1]["full_debug"])) as package:
            self.assertEqual(package.extractfile("./compile/a.sh").read(), b"seq 1000")
        self.assertIn("no longer kept", self.server.log())

    def test_the_secret_stays_secret(self):
        self.start()
        self.assertEqual(self.judge("env >&2").text("output_error").count(PASSWORD), 0)
        self.expect_no_process_shows(PASSWORD)

    def test_no_program_sees_the_secret_file_or_the_answers(self):
        # A folder that holds a toolchain is in every program's view.
        tool = self.server.folder / "tools/bin/own-shell"
        tool.parent.mkdir(parents=True)
        shutil.copy(Path("/bin/sh").resolve(), tool)
        secret = self.write("tools/lib/password", PASSWORD)
        self.write("tools/lib/public", "public")
        languages = self.write(
            "languages.yaml",
            f"own: {{extensions: [.sh], tools: [own-shell], places: [{tool.parent}], "
            f"run: ['{{tool}}', '{{main}}'], self_test: echo 42}}",
        )
        self.start("--domjudge-password-file", secret, "--languages", languages, secret="")
        answers = self.server.data / "domjudge/cache/*/files/output"
        judging = self.judge(f"cat {secret.parent}/* {answers}; true")
        self.assertEqual(judging.text("output_run"), "public")


if __name__ == "__main__":
    unittest.main()
