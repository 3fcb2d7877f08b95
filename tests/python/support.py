"""What the tests of the Python package share. Importing it points the package at the build."""

import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / "build/bin"
DOUBLE = "print(2 * int(input()))"

_data = tempfile.TemporaryDirectory()
for _name in [name for name in os.environ if name.startswith("JUIZ_")]:
    del os.environ[_name]
os.environ["JUIZ_DATA"] = _data.name
os.environ["PATH"] = f"{BIN}:{os.environ['PATH']}"


def until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def server_of(address):
    """The id of the live process that listens at a private address, or None."""
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"--listen={address}".encode() in (process / "cmdline").read_bytes().split(b"\0"):
                return int(process.name)
        except OSError:
            continue
    return None


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def serve(self, *flags, listen="127.0.0.1:0"):
        """Starts a juizd on this test's data folder, and gives its process and its address."""
        log = self.folder / "log"
        with log.open("w") as file:
            command = [BIN / "juizd", "--data", self.folder / "data", "--listen", listen, *flags]
            server = subprocess.Popen(command, stdout=file, stderr=file)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        return server, until(lambda: re.search(r"listening on (\S+) ", log.read_text()))[1]
