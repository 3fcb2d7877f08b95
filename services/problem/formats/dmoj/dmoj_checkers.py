"""The checkers that DMOJ has built in. Each gets the solution's output and the answer."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Sequence
from typing import Any


class CheckerResult:
    """What a checker returns if it has more to say than yes or no."""

    def __init__(
        self,
        passed: bool,
        points: float,
        feedback: str | None = None,
        extended_feedback: str | None = None,
    ) -> None:
        self.passed = passed
        self.points = points
        self.feedback = feedback
        self.extended_feedback = extended_feedback


def _lines(text: bytes) -> list[bytes]:
    return text.replace(b"\r", b"\n").split(b"\n")


def _filled_lines(text: bytes) -> list[bytes]:
    return [line for line in _lines(text) if line]


def standard(process_output: bytes, judge_output: bytes, **_: Any) -> bool:
    def words(text: bytes) -> list[list[bytes]]:
        return [line.split() for line in _lines(text) if line.strip()]

    return words(process_output) == words(judge_output)


def easy(process_output: bytes, judge_output: bytes, **_: Any) -> bool:
    def letters(text: bytes) -> list[int]:
        return builtins.sorted(b"".join(text.lower().split()))

    return letters(process_output) == letters(judge_output)


def _tolerance(mode: str, margin: float) -> Callable[[float, float], bool]:
    """Gives a test of a number against the answer's. No NaN passes it."""

    def absolute(got: float, wanted: float) -> bool:
        return abs(got - wanted) <= margin

    def relative(got: float, wanted: float) -> bool:
        low, high = builtins.sorted((wanted * (1 - margin), wanted * (1 + margin)))
        return low <= got <= high

    def either(got: float, wanted: float) -> bool:
        return absolute(got, wanted) or (abs(wanted) >= margin and abs(1 - got / wanted) <= margin)

    return {"absolute": absolute, "relative": relative, "default": either}[mode]


def _number(word: bytes) -> float | None:
    try:
        return float(word)
    except ValueError:
        return None


def floats(
    process_output: bytes,
    judge_output: bytes,
    precision: int = 6,
    error_mode: str = "default",
    **_: Any,
) -> bool:
    is_close = _tolerance(error_mode, 10 ** -int(precision))

    def agree(word: bytes, answer: bytes) -> bool:
        wanted = _number(answer)
        if wanted is None:
            return word == answer
        got = _number(word)
        return got is not None and is_close(got, wanted)

    ours = [line.split() for line in _filled_lines(process_output)]
    theirs = [line.split() for line in _filled_lines(judge_output)]
    return list(map(len, ours)) == list(map(len, theirs)) and all(
        all(map(agree, words, theirs[i])) for i, words in enumerate(ours)
    )


def floatsabs(process_output: bytes, judge_output: bytes, **options: Any) -> bool:
    return floats(process_output, judge_output, error_mode="absolute", **options)


def floatsrel(process_output: bytes, judge_output: bytes, **options: Any) -> bool:
    return floats(process_output, judge_output, error_mode="relative", **options)


def identical(
    process_output: bytes, judge_output: bytes, pe_allowed: bool = True, **_: Any
) -> bool | CheckerResult:
    if process_output != judge_output and pe_allowed and standard(process_output, judge_output):
        return CheckerResult(False, 0, "Presentation Error, check your whitespace")
    return process_output == judge_output


def linecount(
    process_output: bytes, judge_output: bytes, point_value: float, feedback: bool = True, **_: Any
) -> bool | CheckerResult:
    ours, theirs = _filled_lines(process_output), _filled_lines(judge_output)
    if len(ours) > len(theirs) or not theirs:
        return not ours
    right = [i < len(ours) and ours[i].strip() == line.strip() for i, line in enumerate(theirs)]
    marks = "".join("\N{CHECK MARK}" if one else "\N{BALLOT X}" for one in right)
    return CheckerResult(
        all(right),
        point_value * sum(right) / len(right),
        extended_feedback=f"Case Feedback:\n{marks}" if feedback else "",
    )


def linematches(
    process_output: bytes,
    judge_output: bytes,
    point_value: float = 1,
    point_distribution: Sequence[float] = (1,),
    filler_lines_required: bool = True,
    **_: Any,
) -> bool | CheckerResult:
    ours, theirs = _filled_lines(process_output), _filled_lines(judge_output)
    if len(point_distribution) != len(theirs) or not sum(point_distribution):
        raise ValueError("point_distribution needs a share for each line, and not all may be 0")
    if filler_lines_required and len(ours) != len(theirs):
        return False
    earned = sum(
        point_distribution[i] for i, line in enumerate(theirs) if ours[i : i + 1] == [line]
    )
    return CheckerResult(earned > 0, point_value * (earned / sum(point_distribution)))


def rstripped(
    process_output: bytes, judge_output: bytes, filter_new_line: bool = False, **_: Any
) -> bool:
    split = _filled_lines if filter_new_line else _lines
    return [line.rstrip() for line in split(process_output)] == [
        line.rstrip() for line in split(judge_output)
    ]


def sorted(process_output: bytes, judge_output: bytes, split_on: str = "lines", **_: Any) -> bool:
    def lines(text: bytes) -> list[list[bytes]]:
        return builtins.sorted(line.split() for line in _filled_lines(text))

    def words(text: bytes) -> list[list[bytes]]:
        return [builtins.sorted(text.split())]

    split = {"lines": lines, "whitespace": words}[split_on]
    return split(process_output) == split(judge_output)


def unordered(process_output: bytes, judge_output: bytes, **_: Any) -> bool:
    return sorted(process_output, judge_output, split_on="whitespace")


BY_NAME: dict[str, Callable[..., bool | CheckerResult]] = {
    check.__name__: check
    for check in (
        standard,
        easy,
        floats,
        floatsabs,
        floatsrel,
        identical,
        linecount,
        linematches,
        rstripped,
        sorted,
        unordered,
    )
}
