"""Takes any number of programs through one Evaluate stream, and through another if that breaks.

The caller's thread reads responses, one of gRPC's sends requests, and a third takes programs from
the caller's iterable. So an iterable that waits holds back no result.
"""

import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

import grpc

from ._api import Message
from ._connection import Connection
from ._errors import JudgeError, JuizError, RequestError, status_error
from ._programs import Program
from ._requests import Requests
from ._results import Result, TestResult, read_outcome, read_test

# How many programs may be taken from the iterable past the oldest that has no result yet.
MOST_AHEAD = 8192
# How many of those may be waiting to be sent.
MOST_UNSENT = 4
CODE_NAMES = {code.value[0]: code.name for code in grpc.StatusCode}


class _Job:
    """A program that has no outcome yet."""

    def __init__(self, position: int, requests: Requests) -> None:
        self.position = position
        self.requests = requests
        self.failures = 0
        self.reset()

    def reset(self) -> None:
        self._tests: list[TestResult] = []
        self._output: list[bytes] = []
        self._log = b""

    def read(self, response: Message) -> Result | JuizError | None:
        """Gives the outcome, if this was the program's last response."""
        match response.WhichOneof("kind"):
            case "compile":
                self._log = response.compile.log
            case "output":
                self._output.append(response.output)
            case "batch":
                for result in response.batch.results:
                    self._tests.append(read_test(result, b"".join(self._output)))
                    self._output.clear()
            case "summary":
                summary = response.summary
                if self.requests.needs_points:
                    summary.score, summary.max_score = summary.passed, summary.total
                return read_outcome(summary, self._tests, self._log)
            case "error":
                error = response.error
                code = CODE_NAMES.get(error.code, "UNKNOWN")
                return status_error(error.message, code, error.reason)
        return None


class _Stream:
    def __init__(self) -> None:
        # The jobs that were sent and have no outcome, by their numbers in the stream.
        self.jobs: dict[int, _Job] = {}
        self.count = 0
        self.ended = False


class Evaluation:
    """One pass over some programs, which gives their outcomes in the same order."""

    def __init__(self, connection: Connection, programs: Iterable[Program]) -> None:
        self._connection = connection
        self._programs = programs
        self._lock = threading.RLock()
        self._has_room = threading.Condition(self._lock)
        self._has_work = threading.Condition(self._lock)
        self._unsent: deque[_Job] = deque()
        self._outcomes: dict[int, Result | JuizError] = {}
        self._taken = 0
        self._given = 0
        self._exhausted = False
        self._abandoned = False
        # What the iterable raised. The caller gets it after the outcomes that come before it.
        self._failure: BaseException | None = None

    def outcomes(self) -> Generator[Result | JuizError, None, None]:
        if isinstance(self._programs, tuple) and len(self._programs) <= MOST_UNSENT:
            self._take_programs()
        else:
            threading.Thread(target=self._take_programs, name="juiz", daemon=True).start()
        try:
            failures = 0
            while self._await_work():
                yield from self._ready()
                if not self._unsent:
                    continue
                try:
                    with closing(self._judge_on_new_stream()) as settled:
                        for _ in settled:
                            failures = 0
                            yield from self._ready()
                except JudgeError as error:
                    failures += 1
                    self._connection.prepare_retry(error, failures)
            if self._failure:
                raise self._failure
        finally:
            with self._lock:
                self._abandoned = True
                self._has_room.notify()

    def _take_programs(self) -> None:
        try:
            for program in self._programs:
                if not self._add(program):
                    break
        except BaseException as error:
            self._failure = error
        with self._lock:
            self._exhausted = True
            self._has_work.notify_all()

    def _add(self, program: Program) -> bool:
        """Returns when there is room for another program, and says whether one is wanted."""
        try:
            requests: Requests | JuizError = Requests(program)
        except JuizError as error:
            requests = error
        except (OSError, TypeError, ValueError, RecursionError) as error:
            # A caller that does not ask for errors as outcomes gets the cause itself.
            requests = RequestError(str(error), "INVALID_ARGUMENT")
            requests.__cause__ = error
        with self._lock:
            if isinstance(requests, JuizError):
                self._outcomes[self._taken] = requests
            else:
                self._unsent.append(_Job(self._taken, requests))
            self._taken += 1
            self._has_work.notify_all()
            while not self._abandoned and (
                len(self._unsent) > MOST_UNSENT or self._taken - self._given >= MOST_AHEAD
            ):
                self._has_room.wait()
            return not self._abandoned

    def _await_work(self) -> bool:
        """Says whether any outcome is still to be given."""
        with self._lock:
            self._has_work.wait_for(lambda: self._exhausted or self._given < self._taken)
            return self._given < self._taken

    def _ready(self) -> Iterator[Result | JuizError]:
        while self._given in self._outcomes:
            with self._lock:
                outcome = self._outcomes.pop(self._given)
                if self._taken - self._given >= MOST_AHEAD:
                    self._has_room.notify()
                self._given += 1
            yield outcome

    def _judge_on_new_stream(self) -> Generator[None, None, None]:
        """Yields whenever a program has ended."""
        stream = _Stream()
        responses = self._connection.converse("JudgeService/Evaluate", self._requests(stream))
        try:
            for response in responses:
                outcome = stream.jobs[response.program_index].read(response)
                if outcome is not None:
                    self._settle(stream, response.program_index, outcome)
                    yield
            if stream.jobs or not stream.ended:
                raise JudgeError("the server ended the call before it had judged every program")
        finally:
            with self._lock:
                stream.ended = True
                self._unsent.extendleft(reversed(stream.jobs.values()))
                self._has_work.notify_all()
            responses.close()

    def _settle(self, stream: _Stream, number: int, outcome: Result | JuizError) -> None:
        with self._lock:
            job = stream.jobs.pop(number)
            if isinstance(outcome, JudgeError) and job.failures < self._connection.retries:
                job.failures += 1
                self._unsent.appendleft(job)
            else:
                self._outcomes[job.position] = outcome
            if self._unsent or not stream.jobs:
                self._has_work.notify_all()

    def _requests(self, stream: _Stream) -> Iterator[Message]:
        while job := self._next_job(stream):
            yield from job.requests

    def _next_job(self, stream: _Stream) -> _Job | None:
        """The stream stays open while any of its jobs may have to be sent again."""
        with self._lock:
            while not stream.ended and not self._unsent:
                # Only the reader can give an outcome, and it wakes when the stream ends.
                if not stream.jobs and (self._exhausted or self._given in self._outcomes):
                    stream.ended = True
                else:
                    self._has_work.wait()
            if stream.ended:
                return None
            job = stream.jobs[stream.count] = self._unsent.popleft()
            stream.count += 1
            job.reset()
            if len(self._unsent) <= 1:
                self._has_room.notify()
            return job
