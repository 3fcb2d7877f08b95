"""Runs one test of a program: a call of one of its functions, or assertions about them.

Usage: harness.py call|assertions MAIN_FILE [FUNCTION]. docs/adding-languages.md says what it
reads and writes.
"""

import os
import sys

import _juiz

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

TEST_FILE = "<test>"


def import_program(main_file: str) -> "Any":
    """Its name is not __main__, so its own way of reading an input is not run."""
    sys.path.insert(0, main_file.rpartition("/")[0])
    program = sys.modules["solution"] = type(sys)("solution")
    program.__file__ = main_file
    exec(_juiz.load(main_file), vars(program))
    return program


def as_json(value: "Any") -> object:
    # The arrays and numbers of numpy have this.
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")


def call(test: bytes, main_file: str, name: str) -> str:
    from json import dumps, loads

    arguments = loads(test)
    program = import_program(main_file)
    solution = getattr(program, "Solution", None)
    if isinstance(solution, type) and hasattr(solution, name):
        function = getattr(solution(), name)
    elif hasattr(program, name):
        function = getattr(program, name)
    else:
        sys.exit(f"the program has no function {name}, and no class Solution with that method")
    value = function(*arguments)
    try:
        return "done\n" + dumps(value, default=as_json)
    except (TypeError, ValueError) as error:
        return f"wrong\nthe returned value cannot be written as JSON: {error}"


def failed_line(test: bytes, trace: "TracebackType | None") -> str:
    place = ""
    while trace:
        if trace.tb_frame.f_code.co_filename == TEST_FILE:
            line = test.splitlines()[trace.tb_lineno - 1].decode(errors="replace").strip()
            place = f" at line {trace.tb_lineno} of the test: {line}"
        trace = trace.tb_next
    return place


def run_assertions(test: bytes, main_file: str) -> str:
    try:
        code = compile(test, TEST_FILE, "exec")
    except (SyntaxError, ValueError) as error:
        return f"invalid\nthe test is not valid Python: {error}"
    try:
        program = import_program(main_file)
        # A test that runs only as the main module must not pass for having done nothing.
        sys.modules["__main__"] = program
        program.__name__ = "__main__"
        exec(code, vars(program))
    except AssertionError as error:
        sys.excepthook(type(error), error, error.__traceback__)
        return "wrong\nan assertion failed" + failed_line(test, error.__traceback__)
    return "done\n"


def main() -> None:
    kind, *arguments = sys.argv[1:]
    sys.argv = arguments[:1]
    del sys.path[0]
    token, _, test = sys.stdin.buffer.read().partition(b"\n")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    streams, end, process = (sys.stdout, sys.stderr), os._exit, os.getpid()
    with open(os.dup(1), "wb") as judge:
        os.dup2(2, 1)
        result = call(test, *arguments) if kind == "call" else run_assertions(test, *arguments)
        # A child that the program forked may get here too.
        if os.getpid() == process:
            judge.write(token + b" " + result.encode(errors="replace"))
    try:
        for stream in streams:
            stream.flush()
    finally:
        # The test is over, even if the program has left threads behind.
        end(0)


main()
