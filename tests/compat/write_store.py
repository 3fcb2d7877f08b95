#!/usr/bin/env python3
"""Has the built programs write the stores that store_test.cc opens. Run it as root, once a format.

    tests/compat/write_store.py tests/compat/format-N URL_OF_AN_EMPTY_POSTGRESQL_DATABASE

A format's folder never changes once it has been released.
"""

import json
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

BIN = Path(__file__).resolve().parents[2] / "build/bin"

RIGHT = "read -r a b; echo $((a + b))\n"
SOURCES = {
    "right.sh": RIGHT,
    "partly.sh": "read -r a b; echo $((a == 20 ? 0 : a + b))\n",
    "slow.sh": "sleep 1\n" + RIGHT,
    "1.out": "3\n",
    "own.in": "4 5\n",
    "own.ans": "9\n",
    "secret": "whsec_" + "A" * 32,
    # The Judge0 door first tests every language that is installed.
    "languages.yaml": "".join(
        f"{language}: {{tools: [none]}}\n"
        for language in ("cpp", "java", "go", "rust", "pascal", "javascript", "python", "pypy")
    ),
}


def tests(first: tuple[str, str], second: tuple[str, str]) -> dict[str, str]:
    return dict(zip(first + second, ("1 2\n", "3\n", "20 22\n", "42\n"), strict=True))


# One in each format, since a stored problem is read from its package.
PACKAGES = {
    "sum": {
        "problem.yaml": "problem_format_version: 2025-09\nname: Sum\ntype: scoring\n"
        "limits: {time_limit: 5}\n",
        "data/sample/1.in": "2 2\n",
        "data/sample/1.ans": "4\n",
        "data/secret/a/test_group.yaml": "max_score: 40\n",
        "data/secret/b/test_group.yaml": "max_score: 60\n",
        "output_validator/check.sh": '[[ $(cat) == "$(<"$2")" ]] && exit 42\nexit 43\n',
        **tests(
            ("data/secret/a/1.in", "data/secret/a/1.ans"),
            ("data/secret/b/1.in", "data/secret/b/1.ans"),
        ),
    },
    "legacy": {
        "problem.yaml": "name: Sum\n",
        "submissions/accepted/right.sh": RIGHT,
        **tests(
            ("data/secret/1.in", "data/secret/1.ans"), ("data/secret/2.in", "data/secret/2.ans")
        ),
    },
    "polygon": {
        "problem.xml": """<problem><judging><testset name="tests">
<time-limit>2000</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual" points="25"/><test method="generated" cmd="gen 20 22" points="75"/>
</tests></testset></judging>
<files><executables><executable><source path="gen.sh"/></executable></executables></files>
<assets><checker><source path="check.sh"/></checker>
<solutions><solution tag="main"><source path="main.sh"/></solution></solutions></assets></problem>
""",
        "tests/01": "1 2\n",
        "gen.sh": "echo $1 $2\n",
        "main.sh": RIGHT,
        "check.sh": "[[ $(<$2) == $(<$3) ]]\n",
    },
    "boca": {
        "description/problem.info": "basename=sum\nfullname=Sum\n",
        "compare/cpp": "#!/bin/bash\n[[ $(<$1) == $(<$2) ]] && exit 4\nexit 6\n",
        "limits/cpp": "#!/bin/bash\necho 5; echo 2; echo 512; echo 1024\n",
        **tests(("input/1", "output/1"), ("input/2", "output/2")),
    },
    "cms": {
        "task.yaml": "name: sum\ntime_limit: 3\nmemory_limit: 64\ninfile: ''\noutfile: ''\n",
        "gen/GEN": "# ST: 30\n1\n# ST: 70\n2\n",
        **tests(
            ("input/input0.txt", "output/output0.txt"), ("input/input1.txt", "output/output1.txt")
        ),
    },
    "outputs": {
        "problem.yaml": "problem_format_version: 2025-09\ntype: submit-answer\n",
        "data/secret/1.in": "1 2\n",
        "data/secret/1.ans": "3\n",
    },
    "bare": tests(("1/1.in", "1/1.sol"), ("2/1.in", "2/1.sol")),
}


class Store:
    """Lives in the folder `work`, and in the database if there is a `url`."""

    def __init__(self, work: Path, url: str) -> None:
        self.work = work
        self.flags = ["--data", "data", *(["--database", url] if url else [])]
        (work / "plugins").mkdir()
        self.write(SOURCES)
        roles = {"jury": "admin", "site": "submitter", "gone": "admin"}
        self.tokens = {n: self.token("add", n, "--role", role) for n, role in roles.items()}
        self.token("revoke", "gone")

    def write(self, files: dict[str, str], folder: str = "") -> None:
        for name, text in files.items():
            (self.work / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.work / folder / name).write_text(text)

    def token(self, *arguments: str) -> str:
        command = [str(BIN / "juizd"), "token", *arguments, *self.flags]
        return subprocess.check_output(command, cwd=self.work, text=True).strip()

    @contextmanager
    def serve(self, last: str, *flags: str) -> Iterator[subprocess.Popen[bytes]]:
        """It is ready once its log says `last`. A judgement names its host, so that is ours."""
        command = ["unshare", "--uts", "sh", "-c", 'hostname node && exec "$@"', "sh"]
        command += [str(BIN / "juizd"), "--listen", "127.0.0.1:0", "--plugins", "plugins"]
        command += ["--languages", "languages.yaml", *self.flags, *flags]
        with (self.work / "log").open("w") as log:
            server = subprocess.Popen(command, cwd=self.work, stderr=log)
        try:
            while last not in self.log():
                if server.poll() is not None:
                    sys.exit(self.log())
                time.sleep(0.05)
            yield server
        finally:
            server.terminate()
            server.wait()

    def log(self) -> str:
        return (self.work / "log").read_text()

    def address(self, of: str) -> str:
        return self.log().split(f"{of} on ")[1].split()[0]

    def juiz(self, caller: str, *arguments: str) -> str:
        settings = {"JUIZ_SERVER": self.address("listening"), "JUIZ_TOKEN": self.tokens[caller]}
        command = [str(BIN / "juiz"), *arguments]
        run = subprocess.run(
            command, cwd=self.work, env=settings, capture_output=True, text=True, check=False
        )
        if run.returncode > 1:
            sys.exit(run.stderr)
        return run.stdout.strip()

    def submit(self, *arguments: str, until: str = "judged") -> str:
        made = self.juiz("site", "submit", "--no-wait", *arguments)
        self.await_event(until, made)
        return made

    def await_event(self, event: str, submission: str) -> None:
        while f"event={event} submission={submission}" not in self.log():
            time.sleep(0.02)


def fill(store: Store, receiver: str) -> None:
    webhooks = ["--webhook-host", receiver, "--webhook-secret-file", "secret"]
    with store.serve("API on", "--http", "127.0.0.1:0", *webhooks) as server:
        store.write({**PACKAGES["sum"], "data/secret/b/1.ans": "41\n"}, "sum")
        store.juiz("jury", "import", "./sum")
        first = store.submit("sum", "right.sh", "--key", "first")
        for name, files in PACKAGES.items():
            store.write(files, name)
            store.juiz("jury", "import", f"./{name}")
            store.submit(name, *(["--outputs", "1.out"] if name == "outputs" else ["partly.sh"]))
        store.juiz("jury", "rejudge", first)
        store.await_event("judged", f"{first} attempt=2")
        store.submit("right.sh", "--input", "own.in", "--answer", "own.ans")

        source = '#include <stdio.h>\nint main(void) { printf("%d\\n", getchar()); }\n'
        body = {"language_id": 50, "source_code": source, "stdin": "*", "expected_output": "42"}
        headers = {"Content-Type": "application/json", "X-Auth-Token": store.tokens["site"]}
        door = HTTPConnection(store.address("API"))
        door.request("POST", "/submissions", json.dumps(body), headers)
        store.await_event("judged", json.load(door.getresponse())["token"])

        store.submit("sum", "right.sh", "--webhook", f"http://{receiver}/", until="webhook_failed")
        store.submit("sum", "slow.sh", until="claimed")
        server.kill()
    with store.serve("listening on", "--slots", "0"):
        store.juiz("site", "cancel", store.submit("sum", "right.sh", until="queued"))
        store.submit("sum", "partly.sh", until="queued")


def main() -> None:
    target, database = Path(sys.argv[1]).resolve(), sys.argv[2]
    target.mkdir(exist_ok=True)
    for name, url in (("Sqlite", ""), ("Postgres", database)):
        # The socket never listens, so the webhook stays pending.
        with tempfile.TemporaryDirectory() as work, socket.socket() as receiver:
            receiver.bind(("127.0.0.1", 0))
            store = Store(Path(work), url)
            fill(store, f"127.0.0.1:{receiver.getsockname()[1]}")
            (target / f"{name}.tokens").write_text("\n".join(store.tokens.values()) + "\n")
            if url:
                dump = subprocess.check_output(
                    ["pg_dump", "--no-owner", "--no-acl", url], text=True
                )
                # Comments, and commands that an older psql lacks.
                noise = r"(?m)^(--.*|\\(un)?restrict .*|)\n"
                (target / f"{name}.sql").write_text(re.sub(noise, "", dump))
            else:
                tar = ["tar", "--sort=name", "--owner=0", "--group=0", "--numeric-owner", "-czf"]
                subprocess.check_call(
                    [*tar, f"{target}/{name}.tar.gz", "store"], cwd=f"{work}/data"
                )


if __name__ == "__main__":
    main()
