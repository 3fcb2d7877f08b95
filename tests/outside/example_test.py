"""The example platform, run as docs/submissions.md says."""

import base64
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
JUIZD = ROOT / "build/bin/juizd"


class Example(unittest.TestCase):
    def test_submits_watches_and_checks_a_webhook(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        subprocess.run(
            ["protoc", "-Iproto", f"--python_out={folder}", f"--grpc_out={folder}"]
            + ["--plugin=protoc-gen-grpc=" + shutil.which("grpc_python_plugin")]
            + [path.relative_to(ROOT) for path in ROOT.glob("proto/juiz/v1/*.proto")],
            cwd=ROOT,
            check=True,
        )
        secret = folder / "secret"
        secret.write_bytes(b"whsec_" + base64.b64encode(os.urandom(32)))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        data = ["--data", folder / "data"]
        token = subprocess.check_output(
            [JUIZD, "token", "add", "site", "--role", "submitter", *data], text=True
        )
        server = subprocess.Popen(
            [JUIZD, "--listen", "127.0.0.1:0", *data]
            + ["--webhook-host", f"127.0.0.1:{port}", "--webhook-secret-file", secret],
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        found = (re.search(r"listening on (\S+)", line) for line in server.stderr)
        address = next(filter(None, found))[1]

        source = next(ROOT.glob("plugins/zip/submissions/accepted/*.py"))
        printed = subprocess.check_output(
            [sys.executable, ROOT / "docs/examples/contest_site.py", "zip", source]
            + ["--server", address, "--webhook-port", str(port), "--webhook-secret-file", secret],
            env={"PYTHONPATH": folder, "JUIZ_TOKEN": token.strip()},
            text=True,
            timeout=120,
        ).splitlines()
        self.assertEqual(printed[1:-1], [f"test {n}: VERDICT_ACCEPTED" for n in range(1, 11)])
        self.assertEqual(printed[-1], "signed webhook: VERDICT_ACCEPTED, score 100")


if __name__ == "__main__":
    unittest.main()
