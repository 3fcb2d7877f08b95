"""The blocking client."""

import os
import uuid
import weakref
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Literal, overload

from ._api import v1
from ._connection import Connection
from ._errors import JudgeError, JuizError, RequestError
from ._evaluation import Evaluation
from ._importing import import_problem
from ._private_server import PrivateServer, check_modules
from ._programs import Checker, Comparison, Content, Limits, Program, Source
from ._requests import read, set_source
from ._results import Problem, Result, State, Submission, TestResult, read_submission


class Judge:
    """A connection to a server, as `connect` makes it. Any number of threads may share it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._finalizer = weakref.finalize(self, connection.close)

    @property
    def address(self) -> str:
        """Other processes can `connect` to this, even if the server is a private one."""
        return self._connection.address

    def close(self) -> None:
        """Cancels the calls that are open, and ends a private server."""
        self._finalizer()

    def __enter__(self) -> "Judge":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError("a Judge cannot go to another process; connect there to its address")

    def evaluate(
        self,
        source: Source,
        *,
        language: str | None = None,
        tests: Sequence[tuple[Any, Any]] | None = None,
        function: str | None = None,
        assertions: Sequence[Content] | None = None,
        problem: str | None = None,
        limits: Limits | None = None,
        comparison: Comparison | None = None,
        checker: Checker | None = None,
        stop_on_failure: bool = False,
        return_failures: bool = False,
        return_outputs: bool = False,
    ) -> Result:
        """Judges one program. A fault of the judge or of a test is raised, and is never a result.

        Args:
            source: Text, bytes, a `Path`, or a mapping from file names to those.
            language: Its id, such as "python". The name of a file may show it instead.
            tests: Pairs of an input and an answer. With the answer None, a run is unchecked.
            function: Call this function, or this method of the class `Solution`. Each test is then
                a list of arguments and the expected value. Bytes and files hold them as JSON.
            assertions: In place of `tests`, the code of each test, which must run to its end.
            problem: A stored problem. It gives the limits, checking and tests that are left out.
            limits: The time, memory and output that one test may take.
            comparison: How outputs are held to answers.
            checker: A program that rules on outputs, in place of a comparison.
            stop_on_failure: Skip the tests after the first that fails.
            return_failures: Give up to 64 KiB of `stdout` and `stderr` for each test that fails,
                and of `input` and `answer` if the test is a stored problem's.
            return_outputs: Give the whole `stdout` of each run that ends well.
        """
        program = Program(
            source,
            language=language,
            tests=tests,
            function=function,
            assertions=assertions,
            problem=problem,
            limits=limits,
            comparison=comparison,
            checker=checker,
            stop_on_failure=stop_on_failure,
            return_failures=return_failures,
            return_outputs=return_outputs,
        )
        (result,) = self.evaluate_many((program,))
        return result

    @overload
    def evaluate_many(
        self, programs: Iterable[Program], *, return_errors: Literal[False] = False
    ) -> Generator[Result, None, None]: ...

    @overload
    def evaluate_many(
        self, programs: Iterable[Program], *, return_errors: bool
    ) -> Generator[Result | JuizError, None, None]: ...

    def evaluate_many(
        self, programs: Iterable[Program], *, return_errors: bool = False
    ) -> Generator[Result | JuizError, None, None]:
        """Judges programs on all the server's slots, and yields their results in the same order.

        Another thread takes programs from the iterable as the server has room for them. With
        `return_errors`, an error about one program is yielded in its place, and the rest go on.
        """
        with closing(Evaluation(self._connection, programs).outcomes()) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, JuizError) and not return_errors:
                    raise outcome.__cause__ or outcome
                yield outcome

    def import_problem(self, path: str | os.PathLike[str], *, id: str | None = None) -> Problem:
        """Stores a package from a folder, or a zip or tar archive, whose name is the default id."""
        return import_problem(self._connection, Path(path), id)

    def submit(
        self,
        source: Source,
        *,
        problem: str | None = None,
        language: str | None = None,
        own_test: tuple[Content, Content | None] | None = None,
        idempotency_key: str | None = None,
        webhook_url: str | None = None,
        stop_on_failure: bool = False,
    ) -> Submission:
        """Queues a program, and returns once it is stored. A retry never stores it twice.

        `own_test` is an input and an answer or None, to run in place of the problem's tests.
        """
        request = v1.CreateSubmissionRequest(
            problem=problem,
            idempotency_key=idempotency_key or str(uuid.uuid4()),
            webhook_url=webhook_url,
            stop_on_failure=stop_on_failure,
        )
        set_source(request.source, source, language)
        if own_test is not None:
            given, answer = own_test
            request.own_test.SetInParent()
            request.own_test.input = read(given)
            if answer is not None:
                request.own_test.answer = read(answer)
        response = self._connection.ask("SubmissionService/CreateSubmission", request)
        return read_submission(response.submission)

    def watch(self, id: str) -> Generator[Submission, None, None]:
        """Yields a submission now and whenever it changes, until it is done or cancelled."""
        attempt, failures = 0, 0
        tests: tuple[TestResult, ...] = ()
        while True:
            request = v1.WatchSubmissionRequest(id=id, attempt=attempt, tests_seen=len(tests))
            call = self._connection.listen("SubmissionService/WatchSubmission", request)
            try:
                with closing(call) as responses:
                    for response in responses:
                        judgement = response.submission.judgement
                        earlier = tests if judgement.attempt == attempt else ()
                        submission = read_submission(response.submission, earlier)
                        attempt, tests, failures = submission.attempt, submission.tests, 0
                        if not judgement.more_tests:
                            yield submission
                return
            except JudgeError as error:
                failures += 1
                self._connection.prepare_retry(error, failures)

    def wait(self, id: str) -> Result:
        """Waits for a submission's result. It raises if the submission ends without one."""
        for submission in self.watch(id):
            if submission.error:
                raise submission.error
            if submission.result is not None:
                return submission.result
            if submission.state is State.CANCELLED:
                raise RequestError(f"submission {id} was cancelled", "FAILED_PRECONDITION")
        raise JudgeError(f"the server stopped watching submission {id} before it was done")

    def cancel(self, id: str) -> Submission:
        """Cancels a submission that has no verdict yet."""
        request = v1.CancelSubmissionRequest(id=id)
        response = self._connection.ask("SubmissionService/CancelSubmission", request)
        return read_submission(response.submission)


def connect(
    address: str | None = None,
    *,
    token: str | None = None,
    ca_file: str | os.PathLike[str] | None = None,
    retries: int = 4,
    slots: int | None = None,
    python_modules: Sequence[str] = (),
) -> Judge:
    """Connects to a server, or starts a private one that ends with the `Judge` or this process.

    Args:
        address: HOST:PORT, https://HOST:PORT or unix:PATH. The default is $JUIZ_SERVER. If that is
            not set, or if this is "", a private server is started.
        token: The default is $JUIZ_TOKEN.
        ca_file: The certificate authority to trust for https://. The default is $JUIZ_CA.
        retries: How many more tries follow a fault of the judge or of the connection.
        slots: How many tests a private server runs at once. The default is one for each core.
        python_modules: What a private server's Python imports once, ahead of all its runs.
    """
    if address is None:
        address = os.environ.get("JUIZ_SERVER", "")
    if address:
        if token is None:
            token = os.environ.get("JUIZ_TOKEN", "")
        if ca_file is None and not address.startswith("unix:"):
            ca_file = os.environ.get("JUIZ_CA")
        return Judge(Connection(address, token, ca_file, retries))
    if isinstance(python_modules, str):
        raise TypeError("python_modules must be a list of names")
    flags = [f"--python-modules={name}" for name in python_modules]
    check_modules(python_modules)
    if slots is not None:
        flags.append(f"--slots={slots}")
    return Judge(Connection(PrivateServer(flags), "", None, retries))
