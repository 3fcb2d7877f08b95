"""The file of results, which has a line for each sample in their order, and what they add up to."""

import fcntl
import json
import math
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .._errors import JuizError
from .._results import Result, Verdict
from .records import InputError
from .tasks import Task


def describe(outcome: Result | JuizError) -> dict[str, Any]:
    """An error here is that of a faulty test."""
    if isinstance(outcome, JuizError):
        return {"passed": None, "verdict": Verdict.INVALID_INPUT, "message": str(outcome)}
    ran = [test for test in outcome.tests if test.verdict is not Verdict.SKIPPED]
    failed = next((test for test in ran if test.verdict is not Verdict.ACCEPTED), None)
    message = failed.message if failed else "" if outcome.accepted else outcome.compile_log
    return {
        "passed": outcome.accepted,
        "verdict": outcome.verdict,
        "message": message.strip()[:2000],
        "tests_passed": outcome.passed,
        "tests_total": outcome.total,
        "cpu_seconds": round(sum(test.cpu_seconds for test in ran), 4),
    }


class Results:
    """Each line begins with a digest of its sample, its task and the options."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._path = path
        self._file = stack.enter_context(path.open("a+b"))
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another juiz-eval is writing {path}") from None
        self._file.seek(0)
        self.count = 0
        self.verdicts: Counter[str] = Counter()
        self.samples: Counter[Task] = Counter()
        self._passed: Counter[Task] = Counter()
        # The tasks that have a faulty test, and why.
        self.faulty: dict[Task, str] = {}

    def resume(self, task: Task, digest: str) -> bool:
        """Takes the next sample's result from an earlier run, and says whether there was one."""
        start, line = self._file.tell(), self._file.readline()
        head = json.dumps({"digest": digest}).removesuffix("}").encode()
        if not line.endswith(b"\n"):
            # A power cut can leave zeros in place of what was written last.
            if not head.startswith(line.rstrip(b"\0")[: len(head)]):
                raise self._foreign()
            self._file.truncate(start)
            self._file.seek(start)
            return False
        if not line.startswith(head):
            raise self._foreign()
        try:
            self._count(task, json.loads(line))
        except (ValueError, KeyError):
            raise self._foreign() from None
        return True

    def check_all_are_read(self) -> None:
        if self._file.read(1):
            raise self._foreign()

    def add(self, task: Task, digest: str, outcome: Result | JuizError) -> None:
        fields = {"digest": digest, "task_id": task.id, "completion_id": self.samples[task]}
        fields |= describe(outcome)
        self._file.write(json.dumps(fields).encode() + b"\n")
        self._file.flush()
        self._count(task, fields)

    def pass_at(self, k: int) -> float | None:
        """The chance that one of k samples passes, as a mean over the tasks with sound tests.

        It is None if a task has fewer samples than k, since no estimate is then unbiased.
        """
        tasks = [(n, self._passed[t]) for t, n in self.samples.items() if t not in self.faulty]
        if not tasks or any(n < k for n, _ in tasks):
            return None
        chances = (1 - math.comb(n - passed, k) / math.comb(n, k) for n, passed in tasks)
        return math.fsum(chances) / len(tasks)

    def _count(self, task: Task, fields: dict[str, Any]) -> None:
        self.count += 1
        self.samples[task] += 1
        self.verdicts[str(fields["verdict"])] += 1
        self._passed[task] += fields["passed"] is True
        if fields["passed"] is None:
            self.faulty.setdefault(task, fields["message"])

    def _foreign(self) -> InputError:
        return InputError(
            f"{self._path}, line {self.count + 1} is not a result for these tasks, samples and "
            "options; delete the file to start again, or name another with --results"
        )
