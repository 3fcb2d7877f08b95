"""What the tests of the workers share."""

import ssl
import subprocess
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path

from server import JUIZD, Server


class PlatformCase(unittest.TestCase):
    def setUp(self):
        self.server = Server(self.addCleanup)

    def eventually(self, condition):
        deadline = time.monotonic() + 90
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline, self.server.log())
            time.sleep(0.01)
        return result

    def write(self, name, text):
        path = self.server.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def status_page(self, name):
        try:
            with urllib.request.urlopen(f"http://{self.server.address('metrics')}/{name}") as page:
                return page.read().decode()
        except urllib.error.HTTPError as refusal:
            with refusal:
                return f"{refusal.code} {refusal.read().decode()}"

    def errors(self):
        return [line for line in self.server.log().splitlines() if "level=error" in line]

    def expect_one_error(self, text):
        self.eventually(self.errors)
        # There is time here for several more tries.
        time.sleep(1.6)
        self.assertEqual(len(self.errors()), 1, self.errors())
        self.assertIn(text, self.errors()[0])
        self.assertIn("503 the worker cannot judge", self.status_page("health"))

    def refusal(self, *flags):
        command = [JUIZD, "--listen", "127.0.0.1:0", "--data", self.server.data, *flags]
        run = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
        self.assertEqual(run.returncode, 2, run.stderr)
        return run.stderr

    def make_certificate(self):
        """Gives a server's context for localhost, and the file that vouches for it."""
        chain, key = self.server.folder / "chain.pem", self.server.folder / "key.pem"
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
        names = ["-subj", "/CN=localhost", "-keyout", key, "-out", chain]
        subprocess.run([*command.split(), *names], check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(chain, key)
        return context, chain

    def expect_no_process_shows(self, secret):
        shown = []
        for folder in Path("/proc").glob("[0-9]*"):
            try:
                if b"juiz" in (folder / "comm").read_bytes():
                    shown.append(
                        b"".join((folder / n).read_bytes() for n in ("cmdline", "environ"))
                    )
            except OSError:
                continue
        self.assertTrue(any(str(self.server.data).encode() in text for text in shown))
        self.assertFalse([text for text in shown if secret.encode() in text])
        self.assertNotIn(secret, self.server.log())

    def stop(self):
        self.server.process.terminate()
        self.assertEqual(self.server.process.wait(60), 0)
