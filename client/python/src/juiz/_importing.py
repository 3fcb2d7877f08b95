"""Sends a package to the server: the list of its files, and then those that the server lacks."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from queue import SimpleQueue

from ._api import CHUNK_BYTES, Message, v1
from ._connection import Connection
from ._errors import JudgeError
from ._packages import open_package, package_name
from ._requests import pieces
from ._results import Problem, read_problem

FILES_IN_MESSAGE = 1024


class _Sender:
    def __init__(self, files: dict[str, Path], name: str, id: str) -> None:
        self._manifests = [v1.Manifest(id=id, name=os.fsencode(name))]
        self._by_digest: dict[str, Path] = {}
        for inner, path in files.items():
            digest, size = hashlib.sha256(), 0
            for piece in pieces(path):
                digest.update(piece)
                size += len(piece)
            self._by_digest[digest.hexdigest()] = path
            if len(self._manifests[-1].files) == FILES_IN_MESSAGE:
                self._manifests.append(v1.Manifest())
            self._manifests[-1].files.add(
                path=os.fsencode(inner),
                digest=digest.hexdigest(),
                size=size,
                executable=bool(path.stat().st_mode & 0o111),
            )
        self._manifests[-1].last = True

    def send(self, connection: Connection) -> Problem:
        wanted: SimpleQueue[list[str]] = SimpleQueue()
        missing: list[str] = []
        call = connection.converse("ProblemService/ImportProblem", self._requests(wanted))
        try:
            with closing(call) as responses:
                for response in responses:
                    missing += response.missing.digests
                    if response.missing.last:
                        wanted.put(missing.copy())
                    if response.HasField("problem"):
                        return read_problem(response.problem)
        finally:
            # The thread that sends may still be waiting.
            wanted.put([])
        raise JudgeError("the server ended the import without an answer")

    def _requests(self, wanted: SimpleQueue[list[str]]) -> Iterator[Message]:
        for manifest in self._manifests:
            yield v1.ImportProblemRequest(manifest=manifest)
        request, size = v1.ImportProblemRequest(), 0
        for digest in wanted.get():
            for piece in pieces(self._by_digest[digest]):
                request.pieces.pieces.add(digest=digest, content=piece)
                size += len(piece)
                if size >= CHUNK_BYTES or len(request.pieces.pieces) == FILES_IN_MESSAGE:
                    yield request
                    request, size = v1.ImportProblemRequest(), 0
        if request.pieces.pieces:
            yield request


def import_problem(connection: Connection, path: Path, id: str | None) -> Problem:
    name = package_name(path)
    with open_package(path) as files:
        sender = _Sender(files, name, name if id is None else id)
        return connection.retry(lambda: sender.send(connection))
