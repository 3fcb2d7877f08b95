"""Evaluating, through a private server."""

import itertools
import os
import queue
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import juiz
from juiz import Checker, Comparison, Limits, Program, Verdict
from support import DOUBLE, ROOT, Case, server_of

BROKEN = Checker("raise SystemExit(1)", language="python")


def doubling(number, **fields):
    """It passes if the number is even."""
    answer = 2 * number + number % 2
    return Program(DOUBLE, language="python", tests=[(str(number), str(answer))], **fields)


class EvaluateTest(Case):
    @classmethod
    def setUpClass(cls):
        cls.judge = juiz.connect(slots=2)
        cls.addClassCleanup(cls.judge.close)

    def evaluate(self, source, **fields):
        return self.judge.evaluate(source, language="python", **fields)

    def verdicts(self, source, **fields):
        return [str(test.verdict) for test in self.evaluate(source, **fields).tests]

    def test_tests_on_standard_input(self):
        tests = [("1", "2"), (b"2", "5"), ("x", ""), ("3", None)]
        result = self.evaluate(DOUBLE, tests=tests, return_failures=True)
        self.assertEqual((result.passed, result.total, result.accepted), (1, 4, False))
        _, wrong, crashed, unchecked = result.tests
        self.assertEqual((wrong.difference, wrong.stdout), (juiz.Difference(1, "5", "4"), b"4\n"))
        self.assertEqual((crashed.verdict, crashed.exit_code), (Verdict.RUNTIME_ERROR, 1))
        self.assertIn(b"ValueError", crashed.stderr)
        self.assertIs(unchecked.verdict, Verdict.UNCHECKED)
        stopped = self.verdicts(DOUBLE, tests=tests[1:3], stop_on_failure=True)
        self.assertEqual(stopped, ["wrong_answer", "skipped"])

    def test_calls_and_assertions(self):
        source = "def first(items): return items[0] if items else None"
        calls = [([[7]], 7), ([[]], None), (b'[["a"]]', b'"a"'), ([[7]], None)]
        verdicts = self.verdicts(source, function="first", tests=calls)
        self.assertEqual(verdicts, ["accepted"] * 3 + ["wrong_answer"])
        checks = ["assert first([1]) == 1", "assert first([1]) == 2", "raise SystemExit(0)"]
        verdicts = self.verdicts(source, assertions=checks)
        self.assertEqual(verdicts, ["accepted", "wrong_answer", "runtime_error"])

    def test_sources(self):
        files = {"main.py": "import part", "part.py": self.write("x", DOUBLE)}
        for source in files, self.write("dobro ação.py", DOUBLE):
            self.assertTrue(self.judge.evaluate(source, tests=[("1", "2")]).accepted)
        for source in "def", "x = '\ud800'":
            result = self.evaluate(source, tests=[("1", "2")])
            self.assertIs(result.verdict, Verdict.COMPILE_ERROR)
            self.assertTrue(result.compile_log)

    def test_limits(self):
        for source, limits, verdict in (
            ("while True: pass", Limits(time_seconds=0.05), "time_limit_exceeded"),
            ("import time; time.sleep(1)", Limits(wall_seconds=0.1), "time_limit_exceeded"),
            ("b'x' * (99 << 20)", Limits(memory_bytes=32 << 20), "memory_limit_exceeded"),
            ("print(' ' * 9999)", Limits(output_bytes=1024), "output_limit_exceeded"),
        ):
            self.assertEqual(self.verdicts(source, tests=[("", "")], limits=limits), [verdict])

    def test_comparisons_and_checkers(self):
        loose = Comparison("tokens", ignore_case=True, absolute_tolerance=0.1)
        checker = Checker("exit(42 if 'yes' in input() else 43)", language="python")
        for fields, passed in ({}, 0), ({"comparison": loose}, 1), ({"checker": checker}, 1):
            result = self.evaluate("print('yes 1.04')", tests=[("", "YES\n1")], **fields)
            self.assertEqual(result.passed, passed)

    def test_stored_problem(self):
        result = self.evaluate("print(0)", problem="bits", tests=[("10 3\n", None)])
        self.assertEqual(result.tests[0].difference.expected, "504")
        solution = ROOT / "plugins/bits/submissions/accepted/solution.py"
        result = self.judge.evaluate(solution, problem="bits", limits=Limits(time_seconds=20))
        self.assertEqual((result.accepted, result.score), (True, result.max_score))

    def test_each_test_earns_a_point(self):
        tests = [("1", "2"), ("2", "5"), ("3", "6")]
        for source, stop, score in (DOUBLE, False, 2), (DOUBLE, True, 1), ("def", False, 0):
            result = self.evaluate(source, tests=tests, stop_on_failure=stop)
            self.assertEqual((result.score, result.max_score), (score, 3))
            self.assertRaisesRegex(TypeError, "accepted", bool, result)

    def test_stored_tests_are_scored_and_returned(self):
        for name, given, answer in ("a/1", "1\n", "2\n"), ("b/1", "2\n", "5\n"):
            for folder in "plain", "points/data/secret":
                self.write(f"{folder}/{name}.in", given)
                self.write(f"{folder}/{name}.ans", answer)
        self.write("points/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\n")
        self.write("points/data/secret/a/test_group.yaml", "max_score: 40\n")
        self.write("points/data/secret/b/test_group.yaml", "max_score: 60\n")
        for folder, scores in ("plain", (1, 2)), ("points", (40, 100)):
            problem = self.judge.import_problem(self.folder / folder).id
            result = self.evaluate(DOUBLE, problem=problem, return_failures=True)
            self.assertEqual((result.score, result.max_score), scores)
            files = [(test.input, test.answer) for test in result.tests]
            self.assertEqual(files, [(None, None), (b"2\n", b"5\n")])
        submission = self.judge.submit(DOUBLE, language="python", problem=problem)
        self.assertEqual(self.judge.wait(submission.id).score, 40)

    def test_arguments_that_json_would_change_are_refused(self):
        source = "def f(x): return {1: (x,)}"
        for given in [{1: 2}], [[{"a": {None: 2}}]], [(1, 2)], [Counter("a")], [{1}], "[1]":
            with self.assertRaises(TypeError):
                self.evaluate(source, function="f", tests=[(given, 2)])
        tests = [(({"a": [None, 0.5]},), {1: ({"a": [None, 0.5]},)})]
        self.assertTrue(self.evaluate(source, function="f", tests=tests).accepted)

    def test_large_tests_and_many_tests(self):
        text = b"0123456789abcde\n" * (17 << 16)
        tests = [("a", "a"), (self.write("in", text), text), (text[: 1 << 20], ""), ("b", "b")]
        source = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())"
        result = self.evaluate(source, tests=tests, return_outputs=True)
        self.assertEqual([test.verdict == "accepted" for test in result.tests], [1, 1, 0, 1])
        self.assertTrue(result.tests[1].stdout == text and result.tests[3].stdout == b"b")
        result = self.evaluate(DOUBLE, tests=[("1", "3")] * 1100, stop_on_failure=True)
        self.assertEqual((result.total, result.tests[-1].name), (1100, "1100"))

    def test_a_fault_is_never_a_score(self):
        with self.assertRaises(juiz.JudgeError):
            self.evaluate(DOUBLE, tests=[("1", "2")], checker=BROKEN)
        with self.assertRaisesRegex(juiz.InvalidTestError, "test 2"):
            self.evaluate("x = 1", assertions=["assert x == 2", "assert ("])
        with self.assertRaises(juiz.InvalidTestError):
            self.evaluate(DOUBLE, tests=[])
        with self.assertRaises(juiz.RequestError) as caught:
            self.evaluate(DOUBLE, problem="nothing")
        self.assertEqual(caught.exception.reason, "NO_SUCH_PROBLEM")

    def test_wrong_arguments(self):
        for fields in {"tests": ["12"]}, {"tests": [(1, 2)]}, {"assertions": "assert 1"}:
            with self.assertRaises(TypeError):
                self.evaluate(DOUBLE, **fields)
        with self.assertRaises(IsADirectoryError):
            self.evaluate(DOUBLE, tests=[("1", "2"), (self.folder, "")])
        with self.assertRaisesRegex(juiz.RequestError, 'language="python"'):
            self.judge.evaluate(DOUBLE, tests=[("1", "2")])

    def test_many_come_in_order_from_an_endless_iterable(self):
        slow = Program("import time; time.sleep(0.2)", language="python", tests=[("", "1")])
        results = self.judge.evaluate_many(
            itertools.chain([slow], map(doubling, itertools.count()))
        )
        self.assertEqual([next(results).passed for _ in range(60)], [0, 1] * 30)
        results.close()
        self.assertEqual(list(self.judge.evaluate_many([])), [])

    def test_the_next_program_may_wait_for_a_result(self):
        programs = queue.SimpleQueue()
        results = self.judge.evaluate_many(iter(programs.get, None), return_errors=True)
        for number in range(0, 6, 2):
            programs.put(doubling(number))
            self.assertTrue(next(results).accepted)
            programs.put(Program(DOUBLE, language="python"))
            self.assertIsInstance(next(results), juiz.InvalidTestError)
        programs.put(None)
        self.assertEqual(list(results), [])

    def test_errors_take_their_programs_places(self):
        def programs():
            yield doubling(0, checker=BROKEN)
            yield Program(DOUBLE, language="swift", tests=[("", "")])
            yield Program("#" * (20 << 20), language="python", tests=[("", "")])
            yield Program(self.folder / "none.py", tests=[("", "")])
            for given in self.folder / "none", self.folder, 1:
                yield Program(DOUBLE, language="python", tests=[(given, "")])
            yield doubling(0)
            raise KeyError

        outcomes = self.judge.evaluate_many(programs(), return_errors=True)
        kinds = [juiz.JudgeError, *[juiz.RequestError] * 6, juiz.Result]
        self.assertEqual([type(next(outcomes)) for _ in kinds], kinds)
        self.assertRaises(KeyError, next, outcomes)

    def test_threads_share_a_judge(self):
        with ThreadPoolExecutor(8) as pool:
            results = pool.map(lambda n: self.evaluate(DOUBLE, tests=doubling(n).tests), range(32))
        self.assertEqual([result.passed for result in results], [1, 0] * 16)

    def test_a_killed_server_changes_no_result(self):
        slow = Program("import time; time.sleep(0.5)", language="python", tests=[("", "")])
        results = self.judge.evaluate_many([doubling(1), slow, *map(doubling, range(1, 39))])
        first, server = next(results), server_of(self.judge.address)
        os.kill(server, signal.SIGKILL)
        self.assertEqual([result.passed for result in (first, *results)], [0, 1] * 20)
        self.assertNotIn(server_of(self.judge.address), (None, server))
