"""A gRPC channel with its token, its retries and its errors."""

import os
import threading
from collections.abc import Callable, Generator, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

import grpc

from ._api import Message, v1
from ._errors import JudgeError, JuizError, RequestError, status_error
from ._private_server import PrivateServer

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 5.0
CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", 64 << 20),
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 60_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.initial_reconnect_backoff_ms", 200),
    ("grpc.max_reconnect_backoff_ms", 1000),
    ("grpc.use_local_subchannel_pool", 1),
    # http_proxy is set for the web, and would carry even a call to loopback away.
    ("grpc.enable_http_proxy", 0),
    # gRPC cannot replay a stream, so there is no use in its keeping what was sent.
    ("grpc.enable_retries", 0),
    # A fixed window bounds what piles up behind a slow reader.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 4 << 20),
)


class Cancellation:
    """Lets another thread stop the calls that are made while this is in CANCELLATION."""

    def __init__(self) -> None:
        self.event = threading.Event()
        self._call: Any = None

    def cancel(self) -> None:
        self.event.set()
        if self._call is not None:
            self._call.cancel()

    def cover(self, call: Any) -> None:
        self._call = call
        if self.event.is_set():
            call.cancel()


CANCELLATION: ContextVar[Cancellation] = ContextVar("cancellation")


def _open_channel(address: str, ca_file: str | os.PathLike[str] | None) -> Any:
    scheme, _, target = address.partition("://")
    target = target.removesuffix("/") if scheme in ("http", "https") else address
    if scheme != "https":
        if ca_file:
            raise RequestError(
                "a certificate authority is given, so the address must begin with https://"
            )
        return grpc.insecure_channel(target, CHANNEL_OPTIONS)
    authorities = Path(ca_file).read_bytes() if ca_file else None
    if authorities is not None and b"CERTIFICATE-----" not in authorities:
        raise RequestError(f"{ca_file} holds no certificate in PEM")
    return grpc.secure_channel(target, grpc.ssl_channel_credentials(authorities), CHANNEL_OPTIONS)


class Connection:
    """Thread-safe. A method's name is as in "JudgeService/Evaluate"."""

    def __init__(
        self,
        server: str | PrivateServer,
        token: str,
        ca_file: str | os.PathLike[str] | None,
        retries: int,
    ) -> None:
        token = token.removeprefix("\ufeff").strip()
        if not all("!" <= character <= "~" for character in token):
            raise RequestError("the token must be one word of ASCII")
        self.address = server if isinstance(server, str) else server.address
        self.retries = retries
        self._server = None if isinstance(server, str) else server
        self._metadata = [("authorization", f"Bearer {token}")] if token else []
        self._channel = _open_channel(self.address, ca_file)
        self._closed = False
        self._process = os.getpid()

    def close(self) -> None:
        if self._closed or os.getpid() != self._process:
            return
        self._closed = True
        self._channel.close()
        if self._server:
            self._server.stop()

    def ask(self, method: str, request: Message) -> Message:
        """Makes a call with one request and one response, which it must be safe to repeat."""

        def once() -> Message:
            call = self._method("unary_unary", method).future(request, metadata=self._metadata)
            CANCELLATION.get(Cancellation()).cover(call)
            try:
                return call.result()
            except grpc.FutureCancelledError:
                raise JudgeError("the call was cancelled", "CANCELLED") from None
            except grpc.RpcError as error:
                raise self._translate(error) from None

        return self.retry(once)

    def listen(self, method: str, request: Message) -> Generator[Message, None, None]:
        call = self._method("unary_stream", method)(request, metadata=self._metadata)
        yield from self._read(call)

    def converse(self, method: str, requests: Iterator[Message]) -> Generator[Message, None, None]:
        """Another thread takes the requests. What it raises there is raised here."""
        failures: list[Exception] = []
        begun = threading.Event()

        def guarded() -> Iterator[Message]:
            try:
                yield from requests
            except Exception as error:
                failures.append(error)
                # Were the stream to end well, the server would take a part for the whole.
                begun.wait()
                call.cancel()

        call = self._method("stream_stream", method)(guarded(), metadata=self._metadata)
        begun.set()
        try:
            yield from self._read(call)
        except JuizError:
            if failures:
                raise failures[0] from None
            raise

    def retry(self, attempt: Callable[[], T]) -> T:
        failures = 0
        while True:
            try:
                return attempt()
            except JudgeError as error:
                failures += 1
                self.prepare_retry(error, failures)

    def prepare_retry(self, error: JudgeError, failures: int) -> None:
        """Waits until it is time to try again, or raises the error if that is no use."""
        pause = min(FIRST_PAUSE_SECONDS * 2 ** min(failures - 1, 10), LONGEST_PAUSE_SECONDS)
        cancelled = CANCELLATION.get(Cancellation()).event
        if self._closed or failures > self.retries or cancelled.wait(pause):
            raise error
        if self._server:
            self._server.revive()

    def _method(self, kind: str, method: str) -> Any:
        if os.getpid() != self._process:
            raise RequestError(
                "gRPC cannot use a connection after a fork; start workers with the method 'spawn', "
                "and let each call juiz.connect() with this judge's address"
            )
        if self._closed:
            raise RequestError("the judge is closed")
        name = method.partition("/")[2]
        return getattr(self._channel, kind)(
            f"/juiz.v1.{method}",
            getattr(v1, f"{name}Request").SerializeToString,
            getattr(v1, f"{name}Response").FromString,
        )

    def _read(self, call: Any) -> Iterator[Message]:
        CANCELLATION.get(Cancellation()).cover(call)
        try:
            yield from call
        except grpc.RpcError as error:
            raise self._translate(error) from None
        finally:
            call.cancel()

    def _translate(self, error: Any) -> JuizError:
        code, message = error.code().name, error.details() or ""
        if code in ("UNAVAILABLE", "CANCELLED"):
            name = "the private server" if self._server else f"the server at {self.address}"
            message = f"no answer from {name}: {message}"
        trailers = {key: value for key, value in error.trailing_metadata() or ()}
        return status_error(message, code, trailers.get("juiz-reason", ""))
