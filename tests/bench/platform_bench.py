"""Times a submission of 200 small tests for DMOJ and for DOMjudge. docs/performance.md says how."""

import argparse
import base64
import contextlib
import io
import json
import os
import shlex
import signal
import statistics
import subprocess
import sys
import time
import urllib.request
import uuid
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "outside"))
from dmoj_bridge import KEY, Bridge
from server import Server

TESTS = [(f"{n} {3 * n}\n", f"{4 * n}\n") for n in range(200)]
CPP = '#include <cstdio>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
PYTHON = "print(sum(map(int, input().split())))"


def time_dmoj(judge, language, source):
    # A new comment keeps either judge from using a compile that it has kept.
    comment = f"\n{'#' if language == 'PY3' else '//'} {uuid.uuid4()}\n"
    start = time.monotonic()
    stored = judge.judge("sums", source + comment, language, memory_limit=1 << 18)
    assert stored.points == len(TESTS), stored.last
    return time.monotonic() - start


def bench_dmoj(options, later):
    problem = options.problems / "sums"
    problem.mkdir(parents=True, exist_ok=True)
    for number, (given, answer) in enumerate(TESTS):
        (problem / f"{number}.in").write_text(given)
        (problem / f"{number}.out").write_text(answer)
    cases = [{"in": f"{n}.in", "out": f"{n}.out", "points": 1} for n in range(len(TESTS))]
    (problem / "init.yml").write_text(json.dumps({"test_cases": cases}))

    bridge, judges = Bridge(later), {}
    for slots in ("1", "2"):
        flags = ["--dmoj", f"127.0.0.1:{bridge.port}", "--dmoj-name", "juiz", "--slots", slots]
        flags += ["--dmoj-problems", options.problems, "--platform-timeout", "3600"]
        Server(later).start(*flags, launcher=["env", f"JUIZ_DMOJ_KEY={KEY}"])
        judges[f"Juiz, slots: {slots}"] = bridge.accept()
    command = [word.format(port=bridge.port, key=KEY) for word in shlex.split(options.stock)]
    stock = subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True)
    later(os.killpg, stock.pid, signal.SIGTERM)
    judges["stock"] = bridge.accept()

    for language, source in (("CPP17", CPP), ("PY3", PYTHON)):
        rounds = [
            {name: time_dmoj(judge, language, source) for name, judge in judges.items()}
            for _ in range(options.rounds + 1)
        ][1:]
        for name in judges:
            seconds = statistics.median(times[name] for times in rounds)
            ratio = statistics.median(times[name] / times["stock"] for times in rounds)
            print(f"{language}, {name}: {seconds:.2f} s, {ratio:.3f} of the stock judge's time")


def cpu_seconds(roots):
    """Of these processes and all under them, the ended ones too."""
    facts = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            facts[int(path.parent.name)] = path.read_text().rpartition(")")[2].split()

    def is_under(pid):
        return pid in roots or (pid in facts and is_under(int(facts[pid][1])))

    ticks = sum(int(n) for pid, fields in facts.items() if is_under(pid) for n in fields[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def bench_domjudge(options, later):
    password = options.admin_secret_file.read_text().strip()

    def call(path, file=None, **fields):
        headers = {
            "Authorization": "Basic " + base64.b64encode(f"admin:{password}".encode()).decode()
        }
        parts = [(f'"{name}"', value.encode()) for name, value in fields.items()]
        parts += [(f'"{file[0]}"; filename="{file[1]}"', file[2])] if file else []
        start = b"--boundary\r\nContent-Disposition: form-data; name=%s\r\n\r\n%s\r\n"
        body = b"".join(start % (name.encode(), value) for name, value in parts) + b"--boundary--"
        headers["Content-Type"] = "multipart/form-data; boundary=boundary"
        url = f"{options.url}/api/v4/contests/{options.contest}/{path}"
        with urllib.request.urlopen(
            urllib.request.Request(url, body if file else None, headers)
        ) as r:
            return json.load(r)

    package, name = io.BytesIO(), f"sums{uuid.uuid4().hex[:8]}"
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("problem.yaml", "name: Sums")
        for number, (given, answer) in enumerate(TESTS):
            archive.writestr(f"data/secret/{number}.in", given)
            archive.writestr(f"data/secret/{number}.ans", answer)
    problem = call("problems", ("zip", f"{name}.zip", package.getvalue()))["problem_id"]
    server = Server(later).start(
        "--domjudge", options.url, "--domjudge-password-file", options.secret_file, "--slots", "1"
    )

    def measure():
        own = [int(p.parent.name) for p in Path("/proc").glob("[0-9]*/comm") if is_relay(p)]
        return time.monotonic(), cpu_seconds([server.process.pid, *own]), cpu_seconds(options.pids)

    def is_relay(path):
        with contextlib.suppress(OSError):
            return path.read_text().startswith("juiz-domjudge")

    rounds = []
    for number in range(1, options.rounds + 2):
        source = ("code[]", "sum.cpp", CPP.encode())
        call("submissions", source, problem=problem, language="cpp", team_id=options.team)
        before = measure()
        # Asking the server would add to its time.
        while server.log().count("verdict=correct") < number:
            time.sleep(0.02)
        rounds.append([1000 * (b - a) / len(TESTS) for a, b in zip(before, measure(), strict=True)])
    # The first round downloads the tests.
    wall, own, theirs = map(statistics.median, zip(*rounds[1:], strict=True))
    print(f"For each test: {own:.1f} ms of Juiz's CPU time, {theirs:.1f} ms of the server's, ")
    print(f"and {wall:.1f} ms of wall time")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    cases = parser.add_subparsers(required=True)
    dmoj = cases.add_parser("dmoj")
    dmoj.set_defaults(run=bench_dmoj)
    dmoj.add_argument(
        "problems", type=Path, help="a folder in which the stock judge finds problems"
    )
    dmoj.add_argument("stock", help="the stock judge's command, with {port} and {key}")
    domjudge = cases.add_parser("domjudge")
    domjudge.set_defaults(run=bench_domjudge)
    for name in ("url", "contest", "team"):
        domjudge.add_argument(name)
    domjudge.add_argument("secret_file", type=Path)
    domjudge.add_argument("admin_secret_file", type=Path)
    domjudge.add_argument("pids", type=int, nargs="+", help="of the web server, PHP and MariaDB")
    options = parser.parse_args()
    with contextlib.ExitStack() as stack:
        options.run(options, stack.callback)


if __name__ == "__main__":
    main()
