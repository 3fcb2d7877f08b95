"""Turns a program and its tests into the messages of Evaluate."""

import io
import json
import os
import reprlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ._api import CHUNK_BYTES, Message, v1
from ._errors import InvalidTestError, RequestError
from ._programs import Content, Program, Source

TESTS_IN_BATCH = 512
MAX_SOURCE_BYTES = 1 << 20
MAX_TEST_BYTES = 1 << 30


def _bytes_or_path(content: Content) -> bytes | Path:
    if isinstance(content, str):
        # Generated text may hold half of a surrogate pair, which is for the compiler to refuse.
        return content.encode(errors="surrogatepass")
    if isinstance(content, bytes):
        return content
    if isinstance(content, os.PathLike):
        path = Path(content)
        # A file that cannot be read must fail now, not in the middle of a stream of programs.
        if not path.is_fifo():
            path.open("rb").close()
        return path
    raise TypeError(
        f"expected text, bytes or a Path, not {type(content).__name__}; "
        "only the tests of a `function` are other values"
    )


def _size(content: bytes | Path | None) -> int:
    return content.stat().st_size if isinstance(content, Path) else len(content or b"")


def read(content: Content) -> bytes:
    data = _bytes_or_path(content)
    return data.read_bytes() if isinstance(data, Path) else data


def _as_json(value: Any) -> bytes | Path:
    """Bytes and files hold JSON already."""
    if isinstance(value, bytes | os.PathLike):
        return _bytes_or_path(value)
    return json.dumps(value).encode()


def _check_argument(value: Any) -> None:
    """Refuses what would reach the function as something else, and make a right one fail."""
    if type(value) is list or (type(value) is dict and all(isinstance(k, str) for k in value)):
        for item in value.values() if isinstance(value, dict) else value:
            _check_argument(item)
    elif not isinstance(value, str | int | float | None):
        raise TypeError(
            f"JSON would change the argument {reprlib.repr(value)}; use lists, and plain dicts "
            "whose keys are strings, or write the test as `assertions`"
        )


def _arguments(values: Any) -> bytes | Path:
    if isinstance(values, list | tuple):
        _check_argument(list(values))
    elif not isinstance(values, bytes | os.PathLike):
        raise TypeError("the input of a function's test must be a list of its arguments")
    return _as_json(values)


def set_source(message: Message, source: Source, language: str | None) -> None:
    message.language = language or ""
    if not isinstance(source, Mapping):
        source = {Path(source).name if isinstance(source, os.PathLike) else "": source}
    if not language and not next(iter(source), ""):
        raise RequestError(
            'the source has no file name, so give its language, such as language="python"',
            "INVALID_ARGUMENT",
        )
    if sum(_size(_bytes_or_path(content)) for content in source.values()) > MAX_SOURCE_BYTES:
        raise RequestError("the source is past the limit of 1 MiB", "RESOURCE_EXHAUSTED")
    for name, content in source.items():
        message.files.add(name=os.fsencode(name), content=read(content))


def _start(program: Program) -> Message:
    request = v1.EvaluateRequest()
    start = request.start
    start.many_programs = True
    set_source(start.source, program.source, program.language)
    start.problem = program.problem or ""
    start.stop_on_failure = program.stop_on_failure
    start.partial_credit = not program.stop_on_failure
    start.return_failures = program.return_failures
    start.return_outputs = program.return_outputs
    if limits := program.limits:
        start.limits.time_seconds = limits.time_seconds or 0
        start.limits.memory_bytes = limits.memory_bytes or 0
        start.limits.output_bytes = limits.output_bytes or 0
        start.wall_seconds = limits.wall_seconds or 0
    if program.comparison and program.checker:
        raise ValueError("give a comparison or a checker, not both")
    if comparison := program.comparison:
        start.comparison.kind = v1.Comparison.Kind.Value("KIND_" + comparison.kind.upper())
        start.comparison.ignore_case = comparison.ignore_case
        if comparison.absolute_tolerance is not None:
            start.comparison.absolute_tolerance = comparison.absolute_tolerance
        if comparison.relative_tolerance is not None:
            start.comparison.relative_tolerance = comparison.relative_tolerance
    if checker := program.checker:
        set_source(start.checker.source, checker.source, checker.language)
        convention = "CONVENTION_" + checker.convention.upper()
        start.checker.convention = v1.Checker.Convention.Value(convention)
    if program.function is not None:
        start.harness.call.function = program.function
    if program.assertions is not None:
        start.harness.assertions.SetInParent()
    return request


def _tests(program: Program) -> Iterator[tuple[bytes | Path, bytes | Path | None]]:
    if program.assertions is not None:
        if program.tests is not None or program.function is not None:
            raise ValueError("assertions go with neither tests nor a function")
        if isinstance(program.assertions, str | bytes):
            raise TypeError("assertions must be a list, with the code of each test")
        yield from ((_bytes_or_path(code), None) for code in program.assertions)
    for test in program.tests if program.tests is not None else ():
        # Otherwise the two keys of a dict, or two characters, would pass for a test.
        if not isinstance(test, tuple | list) or len(test) != 2:
            raise TypeError("each test must be a pair of an input and an answer")
        given, answer = test
        if program.function is not None:
            yield _arguments(given), _as_json(answer)
        else:
            yield _bytes_or_path(given), None if answer is None else _bytes_or_path(answer)


def pieces(content: bytes | Path) -> Iterator[bytes]:
    """There is one at least, even if the content is empty."""
    with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
        yield file.read(CHUNK_BYTES)
        while piece := file.read(CHUNK_BYTES):
            yield piece


def _chunks(name: bytes, given: bytes | Path, answer: bytes | Path | None) -> Iterator[Message]:
    yield v1.EvaluateRequest(chunk={"test": {"name": name}})
    for field, content in ("input", given), ("answer", answer):
        for piece in () if content is None else pieces(content):
            yield v1.EvaluateRequest(chunk={"test": {field: piece}})
    yield v1.EvaluateRequest(chunk={"last": True})


class Requests:
    """The messages about one program. They are checked at once, and can be sent many times."""

    def __init__(self, program: Program) -> None:
        self._start = _start(program)
        self._tests = list(_tests(program))
        if program.problem and program.tests is None and program.assertions is None:
            self._start.start.problem_tests = self._start.ends_program = True
        elif not self._tests:
            raise InvalidTestError("there is no test; give tests, assertions or a problem")
        # The server gives all or nothing when it stops early, and on another scale.
        self.needs_points = program.stop_on_failure and bool(self._tests)
        if any(_size(content) > MAX_TEST_BYTES for test in self._tests for content in test):
            raise RequestError("a test is past the limit of 1 GiB", "RESOURCE_EXHAUSTED")

    def __iter__(self) -> Iterator[Message]:
        held = self._start
        for request in self._test_messages():
            yield held
            held = request
        held.ends_program = True
        yield held

    def _test_messages(self) -> Iterator[Message]:
        request, filled = v1.EvaluateRequest(), 0
        for number, (given, answer) in enumerate(self._tests, 1):
            name, size = b"%d" % number, _size(given) + _size(answer)
            count = len(request.batch.tests)
            if count == TESTS_IN_BATCH or (count and filled + size > CHUNK_BYTES):
                yield request
                request, filled = v1.EvaluateRequest(), 0
            if size > CHUNK_BYTES:
                yield from _chunks(name, given, answer)
                continue
            test = request.batch.tests.add(name=name, input=read(given))
            if answer is not None:
                test.answer = read(answer)
            filled += size
        if request.batch.tests:
            yield request
