"""The example platform, run as docs/submissions.md says."""

import shutil
import socket
import subprocess
import sys
import unittest

from server import ROOT, Server


class Example(unittest.TestCase):
    def test_submits_watches_and_checks_a_webhook(self):
        server = Server(self.addCleanup)
        subprocess.run(
            ["protoc", "-Iproto", f"--python_out={server.folder}", f"--grpc_out={server.folder}"]
            + ["--plugin=protoc-gen-grpc=" + shutil.which("grpc_python_plugin")]
            + [path.relative_to(ROOT) for path in ROOT.glob("proto/juiz/v1/*.proto")],
            cwd=ROOT,
            check=True,
        )
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        token = server.token("site", "submitter")
        secret = ["--webhook-secret-file", server.secret]
        server.start("--webhook-host", f"127.0.0.1:{port}", *secret)

        source = ROOT / "plugins/zip/submissions/accepted/solution.py"
        printed = subprocess.check_output(
            [sys.executable, ROOT / "docs/examples/contest_site.py", "zip", source]
            + ["--server", server.address(), "--webhook-port", str(port), *secret],
            env={"PYTHONPATH": server.folder, "JUIZ_TOKEN": token},
            text=True,
            timeout=120,
        ).splitlines()
        self.assertEqual(printed[1:-1], [f"test {n}: VERDICT_ACCEPTED" for n in range(1, 11)])
        self.assertEqual(printed[-1], "signed webhook: VERDICT_ACCEPTED, score 100")


if __name__ == "__main__":
    unittest.main()
