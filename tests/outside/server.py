"""A real `juizd` for the tests in this folder."""

import base64
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("JUIZ_BIN", ROOT / "build/bin"))
JUIZD = BIN / "juizd"


class Server:
    """`later` takes what is to be done when the test ends. The data folder is new."""

    def __init__(self, later, shares_cache=True):
        folder = tempfile.TemporaryDirectory()
        later(folder.cleanup)
        self.later = later
        self.folder = Path(folder.name)
        self.data = self.folder / "data"
        self.secret = self.folder / "secret"
        self.secret.write_bytes(b"whsec_" + base64.b64encode(os.urandom(32)))
        self.data.mkdir()
        if shares_cache:
            # The other tests' compile cache, so that each language is tested only once.
            cache = ROOT / "build/test-data/cache"
            cache.mkdir(parents=True, exist_ok=True)
            (self.data / "cache").symlink_to(cache)

    def token(self, name, role, *flags):
        command = [JUIZD, "token", "add", name, "--role", role, "--data", self.data, *flags]
        return subprocess.run(command, text=True, check=True, capture_output=True).stdout.strip()

    def start(self, *flags, launcher=()):
        self.addresses = {}
        with (self.folder / "log").open("w") as log:
            command = [*launcher, JUIZD, "--listen", "127.0.0.1:0", "--data", self.data, *flags]
            self.process = subprocess.Popen(command, stderr=log)
        self.later(self.process.wait)
        self.later(self.process.terminate)
        while "listening on" not in self.log():
            if self.process.poll() is not None:
                raise RuntimeError(self.log())
            time.sleep(0.01)
        return self

    def log(self):
        return (self.folder / "log").read_text()

    def address(self, of="listening"):
        if of not in self.addresses:
            self.addresses[of] = re.search(rf"{of} on (\S+)", self.log())[1]
        return self.addresses[of]
