#!/usr/bin/env python3
"""Checks that languages give every verdict, in both ways of confining.

Each language has a file in cases/, made of sections. A section starts with a line such as
`=== KIND FILE KEY=VALUE...`, and the rest of it is the source FILE. The kinds are:

  verdicts   A program that reads "MODE N". By the mode it (1) prints 2N, (2) fails, (3) never
             ends, (4) fills the memory, or (5) prints f(N) by recursion, where f(0) = 0 and
             f(n) = (f(n - 1) + n) mod 1000003. With a line of nonsense added it must not compile.
             `depth=N` replaces a million calls, and `compiles=no` says that the language has no
             compile errors.
  like       The `verdicts` program of the language that is named instead of a file.
  accepted, runtime-error, memory-limit-exceeded, compile-error
             A program that gets this verdict for the input "1 21" and the answer 42.
  with       One more file of the program before it.
"""

import argparse
import bisect
import json
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CASES = Path(__file__).parent / "cases"
DEFINITIONS = Path(__file__).parents[2] / "services/language/data/languages"
NONSENSE = '\nthis is ) no ( "program\n'
DEPTHS = [digit * 10**power for power in range(2, 6) for digit in range(1, 10)]
# Start-up must fit in the allowance, and so in limits that leave little more.
TIGHT = ["--time-limit", "0.25", "--memory-limit", "32"]
ROOMY = ["--time-limit", "20", "--memory-limit", "256"]


@dataclass
class Case:
    kind: str
    files: dict[str, str]
    options: dict[str, str]


@dataclass
class Test:
    name: str
    input: str
    answer: int
    verdict: str


def read_cases(language: str) -> list[Case]:
    cases: list[Case] = []
    for section in ("\n" + (CASES / f"{language}.txt").read_text()).split("\n=== ")[1:]:
        head, _, source = section.partition("\n")
        kind, name, *options = shlex.split(head)
        keys = {key: text for key, _, text in (option.partition("=") for option in options)}
        if kind == "like":
            cases.append(read_cases(name)[0])
            cases[-1].options |= keys
        elif kind == "with":
            cases[-1].files[name] = source + "\n"
        else:
            cases.append(Case(kind, {name: source + "\n"}, keys))
    return cases


def recursion(depth: int) -> Test:
    return Test(f"depth {depth}", f"5 {depth}", depth * (depth + 1) // 2 % 1000003, "accepted")


class Trial:
    """One language in one sandbox."""

    def __init__(self, juiz: list[str], sandbox: str, language: str) -> None:
        self.juiz, self.sandbox, self.language = juiz, sandbox, language
        self.failures: list[str] = []
        self.notes: list[str] = []

    def judge(self, files: dict[str, str], tests: list[Test], limits: list[str]) -> list[Any]:
        """Gives a result for each test, which is the compile's if there is no program."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "tests").mkdir()
            for number, test in enumerate(tests):
                (folder / f"tests/{number}.in").write_text(test.input + "\n")
                (folder / f"tests/{number}.ans").write_text(f"{test.answer}\n")
            command = [*self.juiz, "--sandbox", self.sandbox, "--json", "test", f"{folder}/tests"]
            for file, source in files.items():
                (folder / file).write_text(source)
                command += ["--source", str(folder / file)]
            command += ["--language", self.language, *limits]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
        lines = [json.loads(line) for line in run.stdout.splitlines()]
        if len(lines) < 2:
            raise RuntimeError(run.stderr.strip())
        if lines[-1]["verdict"] == "VERDICT_COMPILE_ERROR":
            return [{**lines[0], "verdict": "VERDICT_COMPILE_ERROR"}] * len(tests)
        return sorted(lines[1:-1], key=lambda result: result["index"])

    def expect(self, files: dict[str, str], tests: list[Test], limits: list[str]) -> list[Any]:
        results = self.judge(files, tests, limits)
        for test, result in zip(tests, results, strict=True):
            if result["verdict"] == "VERDICT_" + test.verdict.upper().replace("-", "_"):
                continue
            said = result["compile"]["log"] if "compile" in result else result["message"]
            self.failures.append(f"{test.name}: {result['verdict']}: {said[:500]}")
            if "compile" in result:
                raise RuntimeError("the program must compile")
        return results

    def find_depth(self, case: Case) -> int:
        def fails(depth: int) -> bool:
            (result,) = self.judge(case.files, [recursion(depth)], ROOMY)
            return bool(result["verdict"] != "VERDICT_ACCEPTED")

        return [0, *DEPTHS][bisect.bisect_left(DEPTHS, True, key=fails)]

    def try_verdicts(self, case: Case) -> None:
        tests = [
            Test("accepted", "1 21", 42, "accepted"),
            Test("wrong answer", "1 21", 43, "wrong-answer"),
            Test("time limit", "3 21", 42, "time-limit-exceeded"),
        ]
        start = self.expect(case.files, tests, TIGHT)[0]
        milliseconds, mib = 1000 * start["cpuSeconds"], int(start["memoryBytes"]) / 2**20
        self.notes.append(f"starts in {milliseconds:.0f} ms and {mib:.0f} MiB")

        depth = int(case.options.get("depth", 10**6))
        tests = [
            Test("runtime error", "2 21", 42, "runtime-error"),
            Test("memory limit", "4 21", 42, "memory-limit-exceeded"),
            recursion(depth),
        ]
        if self.expect(case.files, tests, ROOMY)[-1]["verdict"] != "VERDICT_ACCEPTED":
            depth = self.find_depth(case)
        self.notes.append(f"recurses {depth} deep")

        if case.options.get("compiles") != "no":
            broken = {name: source + NONSENSE for name, source in case.files.items()}
            self.expect(broken, [Test("compile error", "1 21", 42, "compile-error")], ROOMY)

    def run(self) -> str:
        began = time.monotonic()
        try:
            for case in read_cases(self.language):
                if case.kind == "verdicts":
                    self.try_verdicts(case)
                else:
                    test = Test(next(iter(case.files)), "1 21", 42, case.kind)
                    self.expect(case.files, [test], ROOMY)
        except RuntimeError as error:
            self.failures.append(str(error))
        mark = "FAILED" if self.failures else "ok"
        seconds = time.monotonic() - began
        head = f"{mark:6} {self.language:11} {self.sandbox:10} {seconds:5.1f} s  "
        return "\n    ".join([head + ", ".join(self.notes), *self.failures])


def languages_without_cases() -> Iterator[str]:
    for definition in sorted(DEFINITIONS.rglob("*.yaml")):
        is_listed = "jury_only: true" not in definition.read_text()
        if is_listed and not (CASES / f"{definition.stem}.txt").exists():
            yield definition.stem


def main() -> int:
    known = sorted(file.stem for file in CASES.glob("*.txt"))
    parser = argparse.ArgumentParser(description="Checks that languages give every verdict.")
    parser.add_argument("languages", nargs="*", metavar="LANGUAGE", help="by default, all")
    parser.add_argument("--juiz", required=True, help="the program to test")
    parser.add_argument(
        "--data", required=True, help="a data folder, which keeps compiled programs"
    )
    parser.add_argument("--sandbox", choices=["namespaces", "landlock"], help="by default, both")
    parser.add_argument("--jobs", type=int, default=1, help="how many languages to try at once")
    arguments = parser.parse_args()
    if lacking := [*languages_without_cases(), *(set(arguments.languages) - set(known))]:
        parser.error(f"{CASES} has no file for {', '.join(lacking)}")

    juiz = ["env", "-u", "JUIZ_SERVER", "-u", "JUIZ_LANGUAGES", arguments.juiz]
    trials = [
        Trial([*juiz, "--data", arguments.data], sandbox, language)
        for sandbox in ([arguments.sandbox] if arguments.sandbox else ["namespaces", "landlock"])
        for language in arguments.languages or known
    ]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for report in pool.map(Trial.run, trials):
            print(report, flush=True)
    failed = sum(bool(trial.failures) for trial in trials)
    print(f"{len(trials) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
