"""The sets of tasks: how each one's records are told, and how its own harness judges a program."""

import ast
import base64
import io
import json
import pickletools
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from .._programs import Checker, Comparison, Program
from .records import InputError, parse

Fields = dict[str, Any]

MAX_PRIVATE_TEST_BYTES = 2 << 30
PICKLED_STRINGS = {"UNICODE", "SHORT_BINUNICODE", "BINUNICODE", "BINUNICODE8"}
PICKLE_FRAMING = {"PROTO", "FRAME", "MEMOIZE", "PUT", "BINPUT", "STOP"}

# Where two of these export the same name, the later one wins, so the order is LiveCodeBench's.
LIVECODEBENCH_MODULES = (
    "string re datetime collections heapq bisect copy math random statistics itertools functools "
    "operator io sys json"
)
LIVECODEBENCH_PRELUDE = (
    "".join(
        f"from {name} import *; " for name in f"{LIVECODEBENCH_MODULES} builtins typing".split()
    )
    + f"import {LIVECODEBENCH_MODULES.replace(' ', ', ')}; sys.setrecursionlimit(50000)\n"
)
APPS_PRELUDE = (
    "import collections, fractions, heapq, itertools, math, random, sys, time; "
    "from collections import ChainMap, Counter, OrderedDict, defaultdict, deque; "
    "from functools import lru_cache; from heapq import *; from sys import stdin, stdout; "
    "from itertools import accumulate, combinations, permutations, product; "
    "from math import ceil, cos, exp, fabs, floor, gcd, log, log2, sin, sqrt, tan; "
    "from typing import List, Tuple\n"
)
# The server compares numbers as doubles, which cannot tell 10**17 from 10**17 + 1.
LONG_NUMBER = re.compile(rb"\d[\d.]{15}")
CHECKER = files("juiz._eval").joinpath("checker.py").read_text()


@dataclass(frozen=True)
class TaskSet:
    name: str
    # A record with this field is of this set.
    mark: str
    # Makes the tests of a task, as a program that has no source yet.
    read: Callable[[Fields], Program]
    time_seconds: float
    # Gives the whole program for a sample's code.
    complete: Callable[[str], str] = str
    # What each program imports that a started Python has not already.
    modules: tuple[str, ...] = ()


def _program(**fields: Any) -> Program:
    return Program("", language="python", stop_on_failure=True, **fields)


def _decoded(value: Any, name: str) -> Any:
    """Data sets often keep a nested value as JSON text."""
    return parse(value, f"its {name}") if isinstance(value, str | bytes) and value else value


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _checker(comparison: str) -> Checker:
    """The comparison is a function of checker.py."""
    return Checker(f"{CHECKER}check({comparison})\n", language="python")


def _name(function: Any) -> str:
    if not isinstance(function, str) or not function.isidentifier():
        raise InputError(f"{function!r} is not the name of a function")
    return function


def _read_humaneval(task: Fields) -> Program:
    return _program(assertions=[task["test"] + f"\ncheck({_name(task['entry_point'])})\n"])


def _read_mbpp(task: Fields) -> Program:
    setup = task.get("test_setup_code") or task.get("labels", {}).get("test_setup_code") or ""
    imports, asserts = task.get("test_imports") or [], task["test_list"]
    if not isinstance(imports, list) or not isinstance(asserts, list):
        raise InputError("its test_list and test_imports must be lists")
    return _program(assertions=["\n".join([*imports, setup, *asserts]).lstrip()] if asserts else [])


def _pickled_string(pickle: bytes) -> str:
    """Reads the opcodes of a pickle, without running any."""
    strings: list[str] = []
    for opcode, argument, _ in pickletools.genops(io.BytesIO(pickle)):
        if opcode.name in PICKLED_STRINGS and not strings:
            strings.append(str(argument))
        elif opcode.name not in PICKLE_FRAMING:
            raise InputError(
                f"its private_test_cases are a pickle with the opcode {opcode.name}; "
                "juiz-eval loads no pickle, and reads one only if it is a single string"
            )
    return "".join(strings)


def _private_tests(packed: Any) -> Any:
    if isinstance(packed, str) and packed and not packed.lstrip().startswith("["):
        inflater = zlib.decompressobj()
        pickle = inflater.decompress(base64.b64decode(packed), MAX_PRIVATE_TEST_BYTES)
        if not inflater.eof:
            raise InputError("its private_test_cases are cut short, or past the limit of 2 GiB")
        packed = _pickled_string(pickle)
    return _decoded(packed, "private_test_cases") or []


def _read_livecodebench(task: Fields) -> Program:
    cases = _decoded(task["public_test_cases"], "public_test_cases") or []
    cases = cases + _private_tests(task.get("private_test_cases"))
    function = (_decoded(task.get("metadata"), "metadata") or {}).get("func_name")
    if function is None:
        tests = [(_bytes(case["input"]), _bytes(case["output"].strip())) for case in cases]
        return _program(tests=tests, checker=_checker("same_lines"))
    calls = [
        (b"[%b]" % _bytes(case["input"].strip()).replace(b"\n", b","), _bytes(case["output"]))
        for case in cases
    ]
    for _, answer in calls:
        parse(answer, "one of its outputs")
    return _program(tests=calls, function=_name(function), checker=_checker("same_value"))


def _read_apps(task: Fields) -> Program:
    cases = _decoded(task["input_output"], "input_output") or {"inputs": [], "outputs": []}
    inputs, outputs = cases["inputs"], cases["outputs"]
    if not isinstance(inputs, list) or not isinstance(outputs, list) or len(inputs) != len(outputs):
        raise InputError("its inputs and outputs must be lists of the same length")
    pairs = list(zip(inputs, outputs, strict=True))
    if function := cases.get("fn_name"):
        calls = [(_bytes(json.dumps(given)), _bytes(json.dumps(value))) for given, value in pairs]
        is_wrapped = any(isinstance(value, list) and len(value) == 1 for value in outputs)
        checker = _checker("same_or_wrapped_value" if is_wrapped else "same_value")
        return _program(tests=calls, function=_name(function), checker=checker)

    def text(value: Any) -> bytes:
        return _bytes("\n".join(map(str, value)) if isinstance(value, list) else str(value))

    tests = [(text(given), text(answer)) for given, answer in pairs]
    # These are numpy.allclose's. On whole numbers they would let 1000001 pass for 1000000.
    if any(re.search(rb"\d\.\d", answer) for _, answer in tests):
        comparison = Comparison("tokens", absolute_tolerance=1e-8, relative_tolerance=1e-5)
        return _program(tests=tests, comparison=comparison)
    if any(LONG_NUMBER.search(answer) for _, answer in tests):
        return _program(tests=tests, checker=_checker("same_tokens"))
    return _program(tests=tests, comparison=Comparison("tokens", absolute_tolerance=0))


def _in_function_if_needed(code: str) -> str:
    """These harnesses run a program as a function, so some `return` from their top level."""
    try:
        tree = ast.parse(code)
        try:
            compile(tree, "solution.py", "exec")
        except SyntaxError:
            imports = [s for s in tree.body if isinstance(s, ast.Import | ast.ImportFrom)]
            wrapper = ast.parse("def _program(): pass\n_program()")
            vars(wrapper.body[0])["body"] = [s for s in tree.body if s not in imports]
            wrapper.body[:0] = imports
            return ast.unparse(wrapper)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    return code


def _after(prelude: str, code: str) -> str:
    code = _in_function_if_needed(code)
    # Python allows an import from __future__ only before all others.
    futures = list(re.finditer(r"^from __future__ import .*\n", code, re.MULTILINE))
    end = futures[-1].end() if futures else 0
    return code[:end] + prelude + code[end:]


def _complete_apps(code: str) -> str:
    # numpy takes longer to import than most tests take to run.
    return _after(
        ("import numpy as np; " if re.search(r"\bnp\.", code) else "") + APPS_PRELUDE, code
    )


HUMANEVAL = TaskSet("HumanEval", "entry_point", _read_humaneval, 3)
SETS = (
    TaskSet("MBPP", "test_list", _read_mbpp, 10),
    TaskSet(
        "LiveCodeBench",
        "public_test_cases",
        _read_livecodebench,
        6,
        lambda code: _after(LIVECODEBENCH_PRELUDE, code),
        ("statistics",),
    ),
    TaskSet("APPS", "input_output", _read_apps, 4, _complete_apps),
    HUMANEVAL,
)
