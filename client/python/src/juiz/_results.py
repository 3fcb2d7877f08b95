"""What judging finds, and how it is read from the server's messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NoReturn

from ._api import Message, enum_names, v1
from ._errors import InvalidTestError, JudgeError, JuizError
from ._programs import Limits


class Verdict(str, Enum):
    """A `Result` never has INVALID_INPUT or JUDGE_ERROR: those are raised instead."""

    ACCEPTED = "accepted"
    WRONG_ANSWER = "wrong_answer"
    PRESENTATION_ERROR = "presentation_error"
    TIME_LIMIT_EXCEEDED = "time_limit_exceeded"
    MEMORY_LIMIT_EXCEEDED = "memory_limit_exceeded"
    OUTPUT_LIMIT_EXCEEDED = "output_limit_exceeded"
    RUNTIME_ERROR = "runtime_error"
    COMPILE_ERROR = "compile_error"
    INVALID_INPUT = "invalid_input"
    JUDGE_ERROR = "judge_error"
    SKIPPED = "skipped"
    # The run ended well, but there was no answer to compare with.
    UNCHECKED = "unchecked"
    # One that a newer server has added. It is not accepted.
    UNKNOWN = "unknown"

    def __str__(self) -> str:
        return self.value

    @classmethod
    def _missing_(cls, value: object) -> "Verdict":
        return cls.UNKNOWN


class State(str, Enum):
    QUEUED = "queued"
    JUDGING = "judging"
    DONE = "done"
    CANCELLED = "cancelled"
    # One that a newer server has added.
    UNKNOWN = "unknown"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True, slots=True)
class Difference:
    """The first line at which an output departs from its answer. None is the end of the text."""

    line: int
    expected: str | None
    actual: str | None


@dataclass(frozen=True, slots=True)
class TestResult:
    # Keeps pytest from collecting this class where it is imported.
    __test__ = False

    name: str
    group: str
    verdict: Verdict
    # Why the test was not accepted, for a person to read.
    message: str
    # What a checker said. It may give the answer away.
    jury_message: str
    difference: Difference | None
    cpu_seconds: float
    wall_seconds: float
    memory_bytes: int
    # None if the program was not run, or did not end by itself.
    exit_code: int | None
    signal: int | None
    # It is empty unless it was asked for.
    stdout: bytes
    # Of a failed test: up to 1.5 KiB, or 64 KiB with `return_failures`.
    stderr: bytes
    # With `return_failures`, the first 64 KiB of each, for a failed test of a stored problem.
    input: bytes | None
    answer: bytes | None


@dataclass(frozen=True, slots=True)
class Result:
    # That of the first test that failed, if any did.
    verdict: Verdict
    passed: int
    total: int
    # A point for each test, unless a stored problem scores otherwise.
    score: float
    max_score: float
    # The problem asks for the lowest score. Only accepted results can then be compared.
    lower_is_better: bool
    tests: tuple[TestResult, ...]
    compile_log: str

    @property
    def accepted(self) -> bool:
        return self.verdict is Verdict.ACCEPTED

    def __bool__(self) -> NoReturn:
        """`if result` could ask whether it passed or whether there is one, so it is refused."""
        raise TypeError("a Result is neither true nor false; test `.accepted`, or `is not None`")


@dataclass(frozen=True, slots=True)
class Problem:
    id: str
    # "@" and this names this very version, wherever an id is asked for.
    version: str
    title: str
    format: str
    limits: Limits
    comparison: str
    test_count: int
    # What was passed over when the package was read.
    notices: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Submission:
    id: str
    state: State
    problem: str
    language: str
    attempt: int
    # Those that the attempt has judged so far, of `test_count`.
    tests: tuple[TestResult, ...]
    test_count: int
    # While it is queued and no node can judge it: what is lacking.
    obstacle: str
    # "full", "rounded" or "verdict". What a lower level withholds is zero or empty.
    feedback_level: str
    # Once it is done, it has either a result, or the fault of the judge or of a test.
    result: Result | None
    error: JuizError | None


_VERDICTS = {n: Verdict(name) for n, name in enum_names(v1.Summary, "verdict", "VERDICT_").items()}
_STATES = {
    number: State(name)
    for number, name in enum_names(v1.Submission, "state", "SUBMISSION_STATE_").items()
    if number
}
_FEEDBACK_LEVELS = enum_names(v1.Submission, "feedback_level", "FEEDBACK_LEVEL_") | {0: "full"}


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _read_difference(message: Message) -> Difference:
    return Difference(
        message.line,
        _text(message.expected) if message.HasField("expected") else None,
        _text(message.actual) if message.HasField("actual") else None,
    )


def read_test(message: Message, earlier_output: bytes = b"") -> TestResult:
    run = message.run if message.HasField("run") else message.solution_run
    return TestResult(
        _text(message.name),
        _text(message.group),
        _VERDICTS.get(message.verdict, Verdict.UNKNOWN),
        message.message,
        message.jury_message,
        _read_difference(message.difference) if message.HasField("difference") else None,
        message.cpu_seconds,
        message.wall_seconds,
        message.memory_bytes,
        run.exit_code if run.HasField("exit_code") else None,
        run.signal or None,
        earlier_output + message.output,
        run.errors,
        message.input if message.HasField("input") else None,
        message.answer if message.HasField("answer") else None,
    )


def read_outcome(
    summary: Message, tests: Sequence[TestResult], log: bytes, cause: str = ""
) -> Result | JuizError:
    """Gives an error where a score would blame the program for another's fault."""
    verdict = _VERDICTS.get(summary.verdict, Verdict.UNKNOWN)
    for fault, error, words in (
        (Verdict.JUDGE_ERROR, JudgeError, "the judge failed"),
        (Verdict.INVALID_INPUT, InvalidTestError, "the input is invalid"),
    ):
        if test := next((test for test in tests if test.verdict is fault), None):
            return error(f"test {test.name}: {words}: {test.message} {test.jury_message}".strip())
        if verdict is fault:
            return error(f"{words}: {cause or summary.message or _text(log)}".strip(": \n"))
    return Result(
        verdict,
        summary.passed,
        summary.total,
        summary.score,
        summary.max_score,
        summary.lower_is_better,
        tuple(tests),
        _text(log),
    )


def read_problem(message: Message) -> Problem:
    limits = Limits(
        time_seconds=message.limits.time_seconds,
        memory_bytes=message.limits.memory_bytes,
        output_bytes=message.limits.output_bytes,
    )
    return Problem(
        message.id,
        message.version,
        message.title,
        message.format,
        limits,
        message.comparison,
        message.test_count,
        tuple(message.notices),
    )


def read_submission(message: Message, earlier_tests: tuple[TestResult, ...] = ()) -> Submission:
    judgement = message.judgement
    state = _STATES.get(message.state, State.UNKNOWN)
    tests = earlier_tests + tuple(map(read_test, judgement.tests))
    outcome = None
    if state is State.DONE and judgement.HasField("summary"):
        outcome = read_outcome(judgement.summary, tests, judgement.compile.log, judgement.error)
    return Submission(
        message.id,
        state,
        message.problem,
        message.language,
        judgement.attempt,
        tests,
        judgement.test_count,
        message.obstacle,
        _FEEDBACK_LEVELS.get(message.feedback_level, "unknown"),
        outcome if isinstance(outcome, Result) else None,
        outcome if isinstance(outcome, JuizError) else None,
    )
