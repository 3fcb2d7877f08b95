"""Reads JSON Lines, or one JSON document, with or without gzip."""

import codecs
import gzip
import json
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

# The first bytes of the files that are most often given by mistake.
OTHER_FORMATS = {
    b"\x80": "a pickle, and juiz-eval loads none; save it as JSON Lines",
    b"PAR1": "in Parquet; save it as JSON Lines",
    b"\xff\xff\xff\xff": "in Arrow; save it as JSON Lines",
    b"PK\x03\x04": "a zip archive; unpack it",
    codecs.BOM_UTF16_LE: "in UTF-16; save it as UTF-8",
    codecs.BOM_UTF16_BE: "in UTF-16; save it as UTF-8",
}


class InputError(Exception):
    """A file or an option cannot be used. The message says where and why."""


class Record(NamedTuple):
    place: str
    fields: dict[str, Any]
    # Reads the fields again, so that they need not be kept.
    reload: Callable[[], dict[str, Any]]


def parse(text: bytes | str, place: str) -> Any:
    try:
        return json.loads(text)
    except UnicodeDecodeError:
        raise InputError(f"{place} is not in UTF-8; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not valid JSON: {error}") from None


def _as_object(value: Any, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{place} is not a JSON object with the id of a task")
    return value


class RecordFile:
    """A file that can be read many times, by one thread at a time. `stack` closes it."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._path = path
        file = stack.enter_context(path.open("rb"))
        self._file: IO[bytes] = file
        is_packed = file.peek(2).startswith(b"\x1f\x8b")
        if is_packed or not file.seekable():
            self._file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            try:
                shutil.copyfileobj(gzip.GzipFile(fileobj=file) if is_packed else file, self._file)
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise InputError(f"{path} is a damaged gzip file: {error}") from None
        self._file.seek(0)
        head = self._file.read(4096)
        for mark, what in OTHER_FORMATS.items():
            if head.startswith(mark):
                raise InputError(f"{path} is {what}")
        head = head.removeprefix(codecs.BOM_UTF8).lstrip()
        self._is_document = head.startswith(b"[") or head.partition(b"\n")[0].strip() == b"{"

    def __iter__(self) -> Iterator[Record]:
        return self._document() if self._is_document else self._lines()

    def _document(self) -> Iterator[Record]:
        self._file.seek(0)
        document = parse(self._file.read(), str(self._path))
        for number, value in enumerate(document if isinstance(document, list) else [document], 1):
            place = f"{self._path}, item {number}"
            yield Record(place, _as_object(value, place), value.copy)

    def _lines(self) -> Iterator[Record]:
        offset, number = 0, 0
        while line := self._line_at(offset):
            number += 1
            if line.strip():
                place = f"{self._path}, line {number}"
                fields = _as_object(parse(line, place), place)
                yield Record(place, fields, partial(self._fields_at, offset, place))
            offset += len(line)

    def _line_at(self, offset: int) -> bytes:
        self._file.seek(offset)
        return self._file.readline()

    def _fields_at(self, offset: int, place: str) -> dict[str, Any]:
        return _as_object(parse(self._line_at(offset), place), place)
