"""What a caller asks to have judged."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias

# Text, its bytes, or the path of a file. A plain string is never taken for a path.
Content: TypeAlias = str | bytes | os.PathLike[str]
# One file, or several by name, of which the first is the main one.
Source: TypeAlias = Content | Mapping[str, Content]


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits of one test. One that is left out is the problem's, or else the server's."""

    time_seconds: float | None = None
    wall_seconds: float | None = None
    memory_bytes: int | None = None
    output_bytes: int | None = None


@dataclass(frozen=True)
class Comparison:
    """How an output is held to its answer. "exact" takes none of the other fields."""

    kind: Literal["lines", "tokens", "exact"] = "lines"
    _: KW_ONLY
    ignore_case: bool = False
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None


@dataclass(frozen=True)
class Checker:
    """A program that rules on each output."""

    source: Source
    _: KW_ONLY
    language: str | None = None
    convention: Literal["icpc", "testlib", "cms"] = "icpc"


@dataclass(frozen=True)
class Program:
    """A program with its tests, for `evaluate_many`. `Judge.evaluate` explains the fields."""

    source: Source
    _: KW_ONLY
    language: str | None = None
    tests: Sequence[tuple[Any, Any]] | None = None
    function: str | None = None
    assertions: Sequence[Content] | None = None
    problem: str | None = None
    limits: Limits | None = None
    comparison: Comparison | None = None
    checker: Checker | None = None
    stop_on_failure: bool = False
    return_failures: bool = False
    return_outputs: bool = False
