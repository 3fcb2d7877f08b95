"""The client for asyncio. Its calls are those of `juiz.Judge`, which threads make for it.

async with juiz.aio.connect() as judge:
    result = await judge.evaluate("print(input())", language="python", tests=[("1", "1")])
"""

import asyncio
import contextvars
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    Callable,
    Coroutine,
    Generator,
    Iterable,
    Iterator,
)
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import aclosing
from typing import Any, Concatenate, Generic, Literal, ParamSpec, TypeVar, overload

from . import _judge
from ._connection import CANCELLATION, Cancellation
from ._errors import JuizError
from ._programs import Program
from ._results import Result, Submission

__all__ = ["Judge", "connect"]

_P = ParamSpec("_P")
_T = TypeVar("_T")

# Further calls wait their turn. A server takes 256 that run something, from all its callers.
_MOST_CALLS = 128
_MOST_WATCHES = 1024


def _cancellable_context() -> tuple[contextvars.Context, Cancellation]:
    context, cancellation = contextvars.copy_context(), Cancellation()
    context.run(CANCELLATION.set, cancellation)
    return context, cancellation


def _awaitable(
    method: Callable[Concatenate[_judge.Judge, _P], _T], *, watches: bool = False
) -> Callable[Concatenate["Judge", _P], Coroutine[Any, Any, _T]]:
    async def call(self: "Judge", /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        context, cancellation = _cancellable_context()
        threads = self._watches if watches else self._calls
        try:
            return await asyncio.wrap_future(
                threads.submit(lambda: context.run(method, self._judge, *args, **kwargs))
            )
        finally:
            cancellation.cancel()

    call.__name__, call.__doc__ = method.__name__, method.__doc__
    return call


async def _iterate(items: Generator[_T, None, None]) -> AsyncGenerator[_T, None]:
    context, cancellation = _cancellable_context()
    thread = ThreadPoolExecutor(1, "juiz")

    def advance() -> _T | None:
        return context.run(lambda: next(items, None))

    try:
        while (item := await asyncio.wrap_future(thread.submit(advance))) is not None:
            yield item
    finally:
        cancellation.cancel()
        thread.submit(items.close)
        thread.shutdown(wait=False)


class _Puller(Generic[_T]):
    """Lets another thread iterate over what the running event loop produces."""

    def __init__(self, items: AsyncIterable[_T]) -> None:
        self._items = aiter(items)
        self._loop = asyncio.get_running_loop()
        self._pull: Future[_T | None] = Future()
        self._stopped = False

    async def _next(self) -> _T | None:
        return await anext(self._items, None)

    def __iter__(self) -> Iterator[_T]:
        while not self._stopped:
            self._pull = asyncio.run_coroutine_threadsafe(self._next(), self._loop)
            if self._stopped:
                self._pull.cancel()
            elif (item := self._pull.result()) is not None:
                yield item
            else:
                return

    def stop(self) -> None:
        self._stopped = True
        self._pull.cancel()


class Judge:
    """As `juiz.Judge`. Cancelling a task cancels its call, which stops its runs."""

    def __init__(self, judge: _judge.Judge) -> None:
        self._judge = judge
        self._calls = ThreadPoolExecutor(_MOST_CALLS, "juiz")
        self._watches = ThreadPoolExecutor(_MOST_WATCHES, "juiz")

    @property
    def address(self) -> str:
        return self._judge.address

    async def close(self) -> None:
        await asyncio.to_thread(self._judge.close)

    async def __aenter__(self) -> "Judge":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    evaluate = _awaitable(_judge.Judge.evaluate)
    import_problem = _awaitable(_judge.Judge.import_problem)
    submit = _awaitable(_judge.Judge.submit)
    wait = _awaitable(_judge.Judge.wait, watches=True)
    cancel = _awaitable(_judge.Judge.cancel)

    def watch(self, id: str) -> AsyncGenerator[Submission, None]:
        """Yields a submission now and whenever it changes, until it is done or cancelled."""
        return _iterate(self._judge.watch(id))

    @overload
    def evaluate_many(
        self,
        programs: Iterable[Program] | AsyncIterable[Program],
        *,
        return_errors: Literal[False] = False,
    ) -> AsyncGenerator[Result, None]: ...

    @overload
    def evaluate_many(
        self, programs: Iterable[Program] | AsyncIterable[Program], *, return_errors: bool
    ) -> AsyncGenerator[Result | JuizError, None]: ...

    async def evaluate_many(
        self, programs: Iterable[Program] | AsyncIterable[Program], *, return_errors: bool = False
    ) -> AsyncGenerator[Result | JuizError, None]:
        """As `juiz.Judge.evaluate_many`, but the programs may also come from an async iterable."""
        source = _Puller(programs) if isinstance(programs, AsyncIterable) else programs
        outcomes = _iterate(self._judge.evaluate_many(source, return_errors=return_errors))
        try:
            async with aclosing(outcomes):
                async for outcome in outcomes:
                    yield outcome
        finally:
            if isinstance(source, _Puller):
                source.stop()


def _for_asyncio(blocking: Callable[_P, _judge.Judge]) -> Callable[_P, Judge]:
    def connect(*args: _P.args, **kwargs: _P.kwargs) -> Judge:
        return Judge(blocking(*args, **kwargs))

    connect.__doc__ = blocking.__doc__
    return connect


connect = _for_asyncio(_judge.connect)
