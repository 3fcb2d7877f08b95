"""juiz-eval, on small tasks of our own in the form of each set."""

import base64
import gzip
import json
import pickle
import signal
import subprocess
import sys
import zlib
from pathlib import Path

from support import Case, until

COMMAND = Path(sys.executable).with_name("juiz-eval")
TWICE = {
    "task_id": "Own/0",
    "prompt": 'def twice(x):\n    """Doubles x.\n    >>> twice(1)\n    2\n    """\n',
    "entry_point": "twice",
    "test": "def check(candidate):\n    assert candidate(3) == 6\n",
}
RIGHT = {"task_id": "Own/0", "completion": "    return 2 * x  # ação"}
WRONG = {"task_id": "Own/0", "completion": "    return x"}
# The command, with a checker that crashes on the sample WRONG.
WITH_BROKEN_CHECKER = """
import juiz, sys
from juiz._eval import command
checker, sound = juiz.Checker("exit(1)", language="python"), command._program
broken = juiz.Program("1", language="python", tests=[("", "")], checker=checker)
command._program = lambda s, *rest: broken if s.code.endswith("return x") else sound(s, *rest)
sys.exit(command.main())
"""


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def contest_task(id, private, metadata="{}"):
    packed = base64.b64encode(zlib.compress(pickle.dumps(private))).decode()
    fields = {"public_test_cases": "[]", "private_test_cases": packed, "metadata": metadata}
    return {"question_id": id} | fields


def apps_task(id, **cases):
    return {"problem_id": id, "input_output": json.dumps(cases)}


class CommandTest(Case):
    def run_on(self, tasks, samples, *flags, status=0, command=(COMMAND,)):
        tasks = tasks if isinstance(tasks, Path) else self.write("tasks.jsonl", tasks)
        command = [*command, tasks, self.write("samples.jsonl", samples), *flags]
        run = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    @property
    def results(self):
        return self.folder / "samples.results.jsonl"

    def passes(self, tasks, samples):
        self.results.unlink(missing_ok=True)
        self.run_on(tasks, samples)
        return self.column("passed")

    def column(self, name):
        return [json.loads(line)[name] for line in self.results.read_text().splitlines()]

    def test_pass_at_k_is_a_mean_over_tasks(self):
        other = {"task_id": "Own/1", "solution": "def twice(x): return x + x"}
        tasks = lines(TWICE, TWICE | {"task_id": "Own/1"}, TWICE | {"task_id": "Own/2"})
        samples = lines(WRONG, other, RIGHT, WRONG, other, WRONG)
        run = self.run_on(tasks, samples, "-k", "1,2,3", "--json")
        summary = json.loads(run.stdout)
        self.assertEqual((summary["pass@1"], summary["pass@2"]), (0.625, 0.75))
        self.assertRegex(run.stderr, "(?s)leaves out 1 of 3 tasks.*no pass@3")
        self.assertIn("pass@1: 0.6250", self.run_on(tasks, samples).stdout)

    def test_files_as_they_are_saved(self):
        for save in (
            lambda *records: gzip.compress(lines(*records).encode()),
            lambda *records: "\ufeff" + lines(*records).replace("\n", "\r\n\r\n").strip(),
            lambda *records: json.dumps(records, indent=2),
        ):
            self.assertEqual(self.passes(save(TWICE), save(RIGHT, WRONG)), [True, False])

    def test_codet_is_matched_by_its_prompt_and_cut(self):
        other = TWICE | {"task_id": "Own/1", "prompt": "def twice(x):\n", "test": "check = id"}
        prompt = 'def twice(x):\n    """Doubles x.\n    """\n'
        samples = {"prompt": prompt, "samples": ["    return 2 * x\nprint(twi", "    return 0"]}
        self.assertEqual(self.passes(lines(other, TWICE), lines(samples)), [True, False])

    def test_bad_programs_fail_alone(self):
        codes = ["", None, "#" * (2 << 20), "\0", "import os; os._exit(0)"]
        samples = lines({"task_id": "Own/0", "code_list": codes}, RIGHT)
        self.assertEqual(self.passes(lines(TWICE), samples), [False] * 5 + [True])

    def test_mbpp(self):
        original = {"task_id": 1, "test_setup_code": "y = f(1)", "test_list": ["assert y == 2"]}
        sanitized = {"task_id": 2, "prompt": "Double it.", "test_imports": ["import math"]}
        sanitized["test_list"] = ["assert f(0) == 0", "assert math.isclose(f(2), 4)"]
        codes = ["f = lambda x: 2 * x", "f = lambda x: x"]
        samples = [{"task_id": id, "completion": code} for id in (1, "Mbpp/2") for code in codes]
        self.assertEqual(
            self.passes(lines(original, sanitized), lines(*samples)), [True, False] * 2
        )

    def test_livecodebench(self):
        big = 5 * 10**16
        text = contest_task("a", json.dumps([{"input": "4", "output": f"2.00 {big}\n"}]))
        cases = json.dumps([{"input": '[1, 2]\n"x"', "output": '[3, "x"]'}])
        call = contest_task("b", cases, '{"func_name": "f"}')
        method = "class Solution:\n def f(self, a: List[int], b): return reduce({}, a), b"
        future = "from __future__ import annotations\n"
        prints = [f"{future}print(sqrt(int(input())), {n})" for n in (big, big + 1)]
        samples = lines(
            {"question_id": "a", "code_list": prints},
            {"question_id": "b", "code_list": [method.format("add"), method.format("mul")]},
        )
        self.assertEqual(self.passes(lines(text, call), samples), [True, False] * 2)

    def test_livecodebench_compares_as_its_harness_does(self):
        outputs = [
            ("0.3", ".30", True),
            ("0.3", f"{0.3:.20f}", False),
            ("1 2\nYes", "\n 1.0   2 \r\nYes\n\n", True),
            ("1\n2", "1\n\n2", False),
            ("1\n2", "1", False),
            ("1", "1\n2", False),
            ("Yes 1", "Yes 1.0", False),
            ("", "", True),
        ]
        values = [("true", "1", True), ("[1]", "(True,)", True), ("[1]", "1", False)]
        rows = [(answer, f"print({text!r})", "{}") for answer, text, _ in outputs]
        rows += [
            (answer, f"f = lambda: {code}", '{"func_name": "f"}') for answer, code, _ in values
        ]
        tasks, samples = [], []
        for id, (answer, code, metadata) in enumerate(rows):
            tasks.append(contest_task(id, json.dumps([{"input": "", "output": answer}]), metadata))
            samples.append({"question_id": id, "code_list": [code]})
        expected = [passes for *_, passes in outputs + values]
        self.assertEqual(self.passes(lines(*tasks), lines(*samples)), expected)

    def test_no_output_breaks_a_checker(self):
        big = str(10**16)
        outputs = {
            '"1\\n" * 30_000_000': False,
            '"1 " * 30_000_000': False,
            '"1" * 60_000_000': False,
            '"1e999999999999999999"': False,
            '"1e" + "9" * 99': False,
            '"sNaN"': False,
            '"ação"': False,
            '"\\n" * 30_000_000 + "1e16" + "\\n" * 30_000_000': True,
        }
        values = {"7 ** 9000": False, "[[]] * 999_999": False, "nested": False, "'a' * 9999": True}
        start = "sys.set_int_max_str_digits(0); sys.setrecursionlimit(9999); nested = []\n"
        start += "for _ in range(2000): nested = [nested]\nf = lambda: "
        tasks = lines(
            apps_task(0, inputs=[""], outputs=[big]),
            contest_task(1, json.dumps([{"input": "", "output": big}])),
            apps_task(2, fn_name="f", inputs=[[]], outputs=[["a" * 9999]]),
        )
        prints = [f"print({output})" for output in outputs]
        samples = lines({"0": prints, "1": prints, "2": [start + value for value in values]})
        self.assertEqual(self.passes(tasks, samples), [*outputs.values()] * 2 + [*values.values()])

    def test_a_sample_that_cannot_be_judged_holds_up_no_other(self):
        files = lines(TWICE), lines(RIGHT, WRONG, RIGHT, RIGHT)
        run = self.run_on(*files, status=3, command=[sys.executable, "-c", WITH_BROKEN_CHECKER])
        self.assertIn("completion 1 of task Own/0 has no result", run.stderr)
        self.assertNotIn("pass@", run.stdout)
        self.assertEqual(self.column("completion_id"), [0, 2, 3])
        self.assertIn("pass@1: 0.7500", self.run_on(*files).stdout)
        self.assertEqual(self.column("passed"), [True, False, True, True])

    def test_options_that_the_server_refuses_end_the_run(self):
        for flag, cause in (
            ("--memory-limit=999999999", "memory"),
            ("--python-modules=nunpy", "nunpy"),
        ):
            self.assertIn(cause, self.run_on(lines(TWICE), lines(RIGHT), flag, status=2).stderr)

    def test_missing_modules_are_named_on_every_run(self):
        tasks = lines(TWICE, apps_task(1, inputs=[""], outputs=[""]))
        codes = ["import no_such", "import sys; sys.stderr.write('x' * 99999); import nor_this"]
        samples = lines({"task_id": "Own/0", "code_list": codes}, {"1": codes[:1]})
        for _ in range(2):
            run = self.run_on(tasks, samples, "--json")
            self.assertRegex(run.stderr, "3 samples .* no_such, nor_this; install .* delete")
            missing = json.loads(run.stdout)["missing_modules"]
            self.assertEqual(missing, {"no_such": 2, "nor_this": 1})

    def test_an_empty_list_is_never_left_out_in_silence(self):
        tasks, empty = lines(TWICE, TWICE | {"task_id": 1}), {"task_id": 1, "code_list": []}
        run = self.run_on(tasks, lines(RIGHT, empty), status=1)
        self.assertRegex(run.stderr, "task 1 is left out .* empty")
        run = self.run_on(tasks, lines(RIGHT, empty, empty | {"code_list": [None]}))
        self.assertIn("pass@1: 0.5000", run.stdout)

    def test_no_pickle_is_loaded(self):
        class Marker:
            def __reduce__(_):
                return open, (str(self.folder / "loaded"), "w")

        sample = lines({"question_id": "a", "code_list": ["1"]})
        for tasks, status in (lines(contest_task("a", Marker())), 1), (pickle.dumps(Marker()), 2):
            self.assertIn("pickle", self.run_on(tasks, sample, status=status).stderr)
        self.assertFalse((self.folder / "loaded").exists())

    def test_apps_in_both_forms(self):
        tasks = [
            {"inputs": [["1", "3"]], "outputs": ["0.333333\n"]},
            {"inputs": [""], "outputs": ["1000000"]},
            {"fn_name": "f", "inputs": [[1]], "outputs": [[2]]},
        ]
        codes = {
            "0": ["print(int(input()) / int(stdin.readline()))", "print(0.3)"],
            "1": ["print(floor(1e6))\nreturn\nprint(1)", "print(1000001)"],
            "2": ["f = lambda x: 2 * x", "f = lambda x: x"],
        }
        for number, task in enumerate(tasks):
            self.write(f"test/{number:04}/input_output.json", json.dumps(task))
        rows = [{"problem_id": n, "input_output": json.dumps(t)} for n, t in enumerate(tasks)]
        for form in self.folder / "test", lines(*rows):
            self.assertEqual(self.passes(form, lines(codes)), [True, False] * 3)

    def test_a_faulty_task_is_not_a_zero(self):
        call = '{"func_name": "f"}'
        faulty = [
            TWICE | {"task_id": 0, "test": "def ("},
            TWICE | {"task_id": 1, "test": None},
            apps_task(2, inputs=["1"]),
            apps_task(3, inputs=["1"], outputs=[]),
            apps_task(4, inputs=[], outputs=[]),
            apps_task(5, fn_name=5, inputs=[[]], outputs=[1]),
            apps_task(6, fn_name="f", inputs=[1], outputs=[1]),
            contest_task(7, json.dumps([{"input": "1", "output": "{"}]), call),
            contest_task(8, json.dumps([{"input": "{", "output": "1"}]), call),
            contest_task(9, "{"),
        ]
        samples = lines({str(id): ["f = abs"] for id in range(len(faulty))}, RIGHT)
        run = self.run_on(lines(*faulty, TWICE), samples, status=1)
        self.assertEqual(self.column("passed"), [None] * len(faulty) + [True])
        self.assertEqual(run.stderr.count("is left out"), len(faulty))
        self.assertIn("pass@1: 1.0000", run.stdout)
        self.results.unlink()
        folder = self.write("test/0000/input_output.json", "{").parents[1]
        self.assertIn("not valid JSON", self.run_on(folder, lines({"0": ["1"]}), status=1).stderr)

    def test_a_lost_server_writes_no_result(self):
        self.run_on(lines(TWICE), lines(RIGHT), f"--server=unix:{self.folder}/none", status=3)
        self.assertEqual(self.results.read_text(), "")

    def test_it_resumes_after_an_interruption(self):
        slow = RIGHT | {"completion": "    import time; time.sleep(0.1); return 2 * x"}
        tasks, samples = lines(TWICE), lines(*[slow, WRONG] * 10)
        files = self.write("tasks.jsonl", tasks), self.write("samples.jsonl", samples)
        with subprocess.Popen([COMMAND, *files, "--slots=1"], stderr=subprocess.DEVNULL) as run:
            until(lambda: self.results.exists() and self.results.read_text().count("\n") >= 2)
            run.send_signal(signal.SIGINT)
        torn = self.results.read_text()[:-20]
        self.results.write_text(torn)
        self.assertIn("pass@1: 0.5000", self.run_on(tasks, samples).stdout)
        whole = self.results.read_text()
        self.assertTrue(whole.startswith(torn.rpartition("\n")[0]))
        ids = [json.loads(line)["completion_id"] for line in whole.splitlines()]
        self.assertEqual(ids, list(range(20)))
        for other in (
            (tasks, lines(WRONG) + samples),
            (tasks, lines(slow)),
            (tasks, samples, "--time-limit=9"),
            (lines(TWICE | {"test": "check = id"}), samples),
        ):
            self.assertIn("--results", self.run_on(*other, status=2).stderr)
            self.assertEqual(self.results.read_text(), whole)

    def test_unusable_files_are_explained(self):
        for samples, cause in (
            (lines(RIGHT) + "{", "line 2 is not valid JSON"),
            (lines(RIGHT | {"task_id": "Own/9"}), "no task 'Own/9'"),
            (lines({"task_id": "Own/0"}), "no completion"),
            (lines(RIGHT).encode("utf-16"), "UTF-16"),
            (lines(RIGHT).encode("latin-1"), "UTF-8"),
            (gzip.compress(lines(RIGHT).encode())[:-9], "gzip"),
            ("", "no sample"),
        ):
            self.assertIn(cause, self.run_on(lines(TWICE), samples, status=2).stderr)
        self.assertIn("tasks come first", self.run_on(lines(RIGHT), lines(TWICE), status=2).stderr)
        tasks = lines(TWICE | {"prompt": None})
        self.assertIn("'prompt'", self.run_on(tasks, lines(RIGHT), status=2).stderr)
