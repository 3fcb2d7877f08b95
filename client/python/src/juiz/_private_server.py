"""A server that this process starts for itself, and that ends with it."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ._errors import JudgeError, RequestError

# The address of a Unix socket has room for 107 bytes.
LONGEST_FOLDER = 80


def _find_program() -> Path:
    named = os.environ.get("JUIZ_PREFIX")
    on_path = filter(None, map(shutil.which, ("juizd", "juiz")))
    for prefix in [Path(named)] if named else [Path(path).resolve().parents[1] for path in on_path]:
        if (program := prefix / "libexec/juizd-private").is_file():
            return program
    raise RequestError(
        f"JUIZ_PREFIX is {named}, which has no libexec/juizd-private; name the folder of bin/juizd"
        if named
        else "there is no juizd on PATH, and this package does not include the server. Build Juiz "
        "with scripts/build or install it as docs/install.md says, and then put its bin folder on "
        "PATH or name the folder above that in JUIZ_PREFIX. Or set JUIZ_SERVER to a running server."
    )


def _environment() -> dict[str, str]:
    """The Python that calls is the one that judges, even if its environment is not activated."""
    environment = dict(os.environ)
    if sys.prefix != sys.base_prefix:
        environment["VIRTUAL_ENV"] = sys.prefix
    elif Path(sys.prefix, "conda-meta").is_dir():
        environment.pop("VIRTUAL_ENV", None)
        environment["CONDA_PREFIX"] = sys.prefix
    return environment


def check_modules(names: Sequence[str]) -> None:
    """The server would only log a missing one, and start a new Python for each run."""
    environment = _environment()
    if sys.prefix not in (environment.get("VIRTUAL_ENV"), environment.get("CONDA_PREFIX")):
        return
    for name in ",".join(names).split(","):
        # To look for a submodule would import its package.
        package = name.partition(".")[0]
        if package and package not in sys.modules and find_spec(package) is None:
            raise RequestError(f"cannot preload {name!r}: {sys.prefix} has no such module")


class PrivateServer:
    """It listens in a folder that only this user can enter. Thread-safe.

    The server ends, and removes the folder, when its standard input is closed. The kernel does that
    however this process ends.
    """

    def __init__(self, flags: Sequence[str]) -> None:
        self._command = [str(_find_program()), *flags]
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        fits = len(os.fsencode(tempfile.gettempdir())) <= LONGEST_FOLDER
        self._folder = tempfile.mkdtemp(prefix="juiz-", dir=None if fits else "/tmp")
        self.address = f"unix:{self._folder}/socket"
        _servers.add(self)
        try:
            self._start()
        except BaseException:
            self.stop()
            raise

    def _start(self) -> None:
        with tempfile.TemporaryFile() as log:
            self._process = subprocess.Popen(
                [*self._command, f"--listen={self.address}"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=_environment(),
                # Ctrl-C is for the caller, which may catch it and go on.
                start_new_session=True,
            )
            assert self._process.stdout
            with self._process.stdout as announcement:
                if announcement.readline():
                    return
            status = self._process.wait()
            log.seek(0)
            cause = log.read().decode(errors="replace").strip() or f"its status was {status}"
        error = RequestError if status == 2 else JudgeError
        raise error(f"the private server did not start: {cause}")

    def revive(self) -> None:
        """Starts the server again if it was killed."""
        with self._lock:
            if self._process and self._process.poll() is not None:
                self._close_input()
                self._start()

    def stop(self) -> None:
        with self._lock:
            if self._process:
                self._close_input()
                try:
                    self._process.wait(10)
                except subprocess.TimeoutExpired:
                    self._process.kill()
                    self._process.wait()
                self._process = None
            shutil.rmtree(self._folder, ignore_errors=True)

    def _close_input(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()


_servers: weakref.WeakSet[PrivateServer] = weakref.WeakSet()


def _leave_servers_to_parent() -> None:
    """A forked worker's copy of the pipe would keep the server running after its owner."""
    for server in _servers:
        server._close_input()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_servers_to_parent)
