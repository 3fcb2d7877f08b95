"""Calls a checker that was written for DMOJ, inside the sandbox.

The arguments are the facts of the run as JSON, the checker's name, its options as JSON, and the
numbers of the case and of its batch. services/judge/conventions/dmoj.cc names the files.
"""

from __future__ import annotations

import importlib
import json
import sys
from types import ModuleType, SimpleNamespace
from typing import Any

import dmoj_checkers
from dmoj_checkers import CheckerResult


class Result(SimpleNamespace):
    """What a checker may read of the run."""

    AC, WA, RTE, TLE, MLE, IR, SC, OLE, IE = 0, 1, 2, 4, 8, 16, 32, 64, 1 << 30


class InternalError(Exception):
    """A checker raises this to say that the problem is at fault."""


def utf8bytes(text: str | bytes | None) -> bytes | None:
    return text.encode() if isinstance(text, str) else text


def utf8text(text: str | bytes | None, errors: str = "strict") -> str | None:
    return text.decode(errors=errors) if isinstance(text, bytes) else text


def add_module(name: str, **members: Any) -> None:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __path__=[])
    parent, _, own = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], own, module)


def load_problem_checker() -> Any:
    """Imports the problem's module, with the parts of DMOJ's own package that checkers use."""
    for package in ("dmoj", "dmoj.utils", "dmoj.checkers"):
        add_module(package)
    add_module("dmoj.error", InternalError=InternalError)
    add_module("dmoj.result", CheckerResult=CheckerResult, Result=Result)
    add_module("dmoj.utils.unicode", utf8bytes=utf8bytes, utf8text=utf8text)
    add_module("dmoj.checkers._checker", standard=dmoj_checkers.standard)
    for name, check in dmoj_checkers.BY_NAME.items():
        add_module(f"dmoj.checkers.{name}", check=check)
    return importlib.import_module("problem_checker").check


def read(name: str) -> bytes:
    with open(name, "rb") as file:
        return file.read()


def describe_run(facts: dict[str, Any], output: bytes, position: int, batch: int) -> dict[str, Any]:
    """The keywords that a problem's own checker gets."""
    case = SimpleNamespace(
        position=position,
        batch=batch,
        points=facts["point_value"],
        has_binary_data=facts["binary_data"],
        input_data=lambda: read("input"),
        output_data=lambda: read("answer"),
    )
    result = Result(
        case=case,
        proc_output=output,
        result_flag=facts.pop("result_flag"),
        max_memory=facts.pop("max_memory"),
        execution_time=facts["execution_time"],
    )
    return dict(
        facts,
        submission_source=read("source"),
        judge_input=read("input"),
        case_position=position,
        batch=batch,
        case=case,
        result=result,
    )


def main() -> None:
    facts_text, name, options_text, position, batch = sys.argv[1:]
    facts = json.loads(facts_text)
    if facts["point_value"] % 1 == 0:
        facts["point_value"] = int(facts["point_value"])
    worth, failed = facts["point_value"], facts["result_flag"] != Result.AC
    output = read("output")
    is_own = name not in dmoj_checkers.BY_NAME
    check = load_problem_checker() if is_own else dmoj_checkers.BY_NAME[name]
    keywords = describe_run(facts, output, int(position), int(batch)) if is_own else facts
    ruling: object
    try:
        if failed and is_own and not getattr(check, "run_on_error", False):
            ruling = False
        else:
            ruling = check(output, read("answer"), **{**json.loads(options_text), **keywords})
    except UnicodeDecodeError:
        ruling = CheckerResult(False, 0, "invalid unicode")
    if ruling is None:
        raise InternalError("the checker returned nothing")
    result = (
        ruling if isinstance(ruling, CheckerResult) else CheckerResult(ruling, worth * bool(ruling))
    )
    for path, text in (
        ("feedback", result.feedback),
        ("extended_feedback", result.extended_feedback),
        ("ruling", f"{int(bool(result.passed))} {float(result.points)!r}"),
    ):
        if text:
            with open(path, "w", encoding="utf-8", errors="replace") as file:
                file.write(text)


main()
