"""The installed package, its page in the manual, and the life of its private server."""

import os
import re
import subprocess
import sys
from importlib import metadata, resources
from pathlib import Path
from unittest import mock

import juiz
from support import BIN, DOUBLE, ROOT, Case, server_of, until

FORKING = """
import juiz, os, sys
judge = juiz.connect()
if os.fork() == 0:
    try:
        judge.evaluate("x", language="python", tests=[("", "")])
    except juiz.RequestError as error:
        judge.close()
        print(judge.address, "spawn" in str(error), flush=True)
sys.stdin.read()
os._exit(0)
"""
WORKERS = """
import juiz, multiprocessing
def work(address, answer):
    with juiz.connect(address) as judge:
        return judge.evaluate("print(2)", language="python", tests=[("", answer)]).passed
with multiprocessing.get_context("fork").Pool(2) as pool, juiz.connect() as judge:
    print(pool.starmap(work, [(judge.address, answer) for answer in "123"]))
"""


class PackageTest(Case):
    def test_it_is_typed_and_has_the_servers_version(self):
        self.assertTrue(resources.files("juiz").joinpath("py.typed").is_file())
        version = subprocess.check_output([BIN / "juizd", "--version"], text=True)
        self.assertIn(metadata.version("juiz"), version.split())

    def test_the_manuals_examples_print_what_they_say(self):
        page = (ROOT / "docs/python.md").read_text()
        blocks = re.findall(r"(?<!-->\n)```python\n(.*?)```", page, re.DOTALL)
        self.assertGreater(len(blocks), 3)
        self.write("double/1.in", "1\n")
        self.write("double/1.ans", "2\n")
        for block in blocks:
            printed = subprocess.check_output([sys.executable, "-c", block], cwd=self.folder)
            self.assertEqual(printed.decode().splitlines(), re.findall(r"\)  +# (.*)", block))

    def test_closing_leaves_nothing(self):
        with juiz.connect() as judge, juiz.connect(judge.address) as guest:
            folder = Path(judge.address.removeprefix("unix:")).parent
            self.assertEqual(folder.stat().st_mode & 0o777, 0o700)
            self.assertTrue(guest.evaluate(DOUBLE, language="python", tests=[("1", "2")]).accepted)
        self.assertEqual((folder.exists(), server_of(judge.address)), (False, None))
        with self.assertRaisesRegex(juiz.RequestError, "closed"):
            judge.evaluate(DOUBLE, language="python", tests=[("1", "2")])

    def test_a_killed_caller_leaves_nothing_although_its_fork_lives(self):
        with subprocess.Popen(
            [sys.executable, "-c", FORKING],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"TMPDIR": str(self.folder)},
            text=True,
        ) as caller:
            address, explained = caller.stdout.readline().split()
            self.assertEqual(explained, "True")
            self.assertTrue(server_of(address) and os.listdir(self.folder))
            caller.kill()
            until(lambda: server_of(address) is None)
            self.assertEqual(os.listdir(self.folder), [])

    def test_workers_that_are_forked_first_connect_for_themselves(self):
        printed = subprocess.check_output([sys.executable, "-c", WORKERS], text=True, timeout=300)
        self.assertEqual(printed, "[0, 1, 0]\n")

    def test_the_callers_environment_judges(self):
        check = "import sys; assert 'csv' in sys.modules; import google.protobuf"
        with mock.patch.dict(os.environ, PATH=f"{BIN}:/usr/bin", VIRTUAL_ENV="/usr"):
            judge = juiz.connect(python_modules=["csv"])
        with judge:
            source = "import sys; print(sys.prefix)"
            result = judge.evaluate(source, language="python", tests=[("", sys.prefix)])
            self.assertTrue(result.accepted, result)
            self.assertTrue(judge.evaluate("\n", language="python", assertions=[check]).accepted)

    def test_a_server_that_is_missing_or_refuses_is_explained(self):
        with self.assertRaisesRegex(juiz.RequestError, "--slots"):
            juiz.connect(slots=-1)
        with self.assertRaisesRegex(juiz.RequestError, "nunpy"):
            juiz.connect(python_modules=["csv", "xml.dom,nunpy"])
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            self.assertRaisesRegex(juiz.RequestError, "docs/install.md", juiz.connect)
            os.environ["JUIZ_PREFIX"] = str(BIN.parent)
            juiz.connect().close()
