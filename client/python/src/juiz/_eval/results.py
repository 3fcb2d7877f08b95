"""The file of results, which has a line for each judged sample, and what they add up to."""

import fcntl
import json
import math
import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .._errors import JuizError
from .._results import Result, Verdict
from .records import InputError
from .samples import Sample
from .tasks import Task

LINE_START = b'{"digest": "'
MISSING_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)'")


def describe(outcome: Result | JuizError) -> dict[str, Any]:
    """An error here is that of a faulty test."""
    if isinstance(outcome, JuizError):
        return {"passed": None, "verdict": Verdict.INVALID_INPUT, "message": str(outcome)}
    ran = [test for test in outcome.tests if test.verdict is not Verdict.SKIPPED]
    failed = next((test for test in ran if test.verdict is not Verdict.ACCEPTED), None)
    message = failed.message if failed else "" if outcome.accepted else outcome.compile_log
    # A traceback names its error last.
    if len(message) > 2000:
        message = f"{message[:1000]}...{message[-1000:]}"
    return {
        "passed": outcome.accepted,
        "verdict": outcome.verdict,
        "message": message.strip(),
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
        # Where each result is in the file, by the position of its sample.
        self._offsets: dict[int, int] = {}
        self.verdicts: Counter[str] = Counter()
        self.samples: Counter[Task] = Counter()
        self._passed: Counter[Task] = Counter()
        # The tasks that have a faulty test, and why.
        self.faulty: dict[Task, str] = {}
        # How many samples failed for want of each module.
        self.missing_modules: Counter[str] = Counter()

    @property
    def count(self) -> int:
        return len(self._offsets)

    def has(self, sample: Sample) -> bool:
        return sample.position in self._offsets

    def resume(self, samples: Iterable[tuple[Sample, str]]) -> None:
        """Takes the results of earlier runs, each of which must be for one of these digests."""
        earlier: dict[tuple[str, int], int] = {}
        end = self._file.seek(0)
        try:
            for line in self._file:
                # A power cut can leave zeros in place of what was written last.
                start = line.rstrip(b"\0")[: len(LINE_START)]
                if not line.endswith(b"\n") and LINE_START.startswith(start):
                    break
                fields = json.loads(line)
                if earlier.setdefault((fields["digest"], fields["completion_id"]), end) != end:
                    raise self._foreign()
                end += len(line)
            for sample, digest in samples if earlier else ():
                if (offset := earlier.pop((digest, sample.completion_id), None)) is not None:
                    self._count(sample, offset, json.loads(self._line_at(offset)))
        except (ValueError, KeyError, TypeError):
            raise self._foreign() from None
        if earlier:
            raise self._foreign()
        self._file.truncate(end)

    def add(self, sample: Sample, digest: str, outcome: Result | JuizError) -> None:
        fields = {"digest": digest, "task_id": sample.task.id}
        fields |= {"completion_id": sample.completion_id} | describe(outcome)
        offset = self._file.seek(0, os.SEEK_END)
        self._file.write(json.dumps(fields).encode() + b"\n")
        self._file.flush()
        self._count(sample, offset, fields)

    def finish(self) -> None:
        """Puts the lines in the samples' order, if this run has filled a gap in an earlier one."""
        offsets = [self._offsets[position] for position in sorted(self._offsets)]
        if offsets != sorted(offsets):
            path = self._path.resolve()
            with open(f"{path}.sorted", "wb") as file:
                file.writelines(map(self._line_at, offsets))
                file.flush()
                os.fsync(file)
            os.replace(file.name, path)

    def pass_at(self, k: int) -> float | None:
        """The chance that one of k samples passes, as a mean over the tasks with sound tests.

        It is None if a task has fewer samples than k, since no estimate is then unbiased.
        """
        tasks = [(n, self._passed[t]) for t, n in self.samples.items() if t not in self.faulty]
        if not tasks or any(n < k for n, _ in tasks):
            return None
        chances = (1 - math.comb(n - passed, k) / math.comb(n, k) for n, passed in tasks)
        return math.fsum(chances) / len(tasks)

    def _line_at(self, offset: int) -> bytes:
        self._file.seek(offset)
        return self._file.readline()

    def _count(self, sample: Sample, offset: int, fields: dict[str, Any]) -> None:
        self._offsets[sample.position] = offset
        self.samples[sample.task] += 1
        self.verdicts[str(fields["verdict"])] += 1
        self._passed[sample.task] += fields["passed"] is True
        self.missing_modules.update(MISSING_MODULE.findall(fields["message"])[-1:])
        if fields["passed"] is None:
            self.faulty.setdefault(sample.task, fields["message"])

    def _foreign(self) -> InputError:
        return InputError(
            f"{self._path} has a line that is not a result for these tasks, samples and options; "
            "delete the file to start again, or name another with --results"
        )
