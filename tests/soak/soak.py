"""Drives one server with mixed work, in rounds, and measures it while it is quiet between them."""

import argparse
import collections
import contextlib
import random
import re
import sys
import time
import traceback
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import gauges
import programs
from api import Api
from caller import JUDGE, PATIENCE, Caller, write_files
from server import Server

CALLERS = 4
ROUND_SECONDS = 30
FEWEST_ROUNDS = 6
CACHE_MIB = 32
# A result is kept for a minute.
FLAGS = ["--keep-days", str(1 / 1440), "--cache-size", str(CACHE_MIB), "--spare-size", "2"]
FLAGS += ["--slots", "2", "--http", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]


def work_until(end, caller):
    outcomes = collections.Counter()
    while time.monotonic() < end:
        try:
            outcomes["checked" if caller.step() else "cut short"] += 1
        except Exception:
            traceback.print_exc()
            outcomes["failed"] += 1
            time.sleep(1)
    return outcomes


def await_quiet(server):
    """Until nothing has been queued or running for a second."""
    deadline = time.monotonic() + PATIENCE
    quiet = 0
    while quiet < 5:
        if time.monotonic() > deadline:
            sys.exit("the server is still busy, long after its last call")
        time.sleep(0.2)
        with urllib.request.urlopen(f"http://{server.address('metrics')}/metrics") as page:
            metrics = page.read().decode()
        busy = re.findall(r"^juiz_(?:slots_busy|queue_depth|queue_judging)\S* (\S+)", metrics, re.M)
        quiet = quiet + 1 if busy and not any(map(float, busy)) else 0


def print_row(cells):
    print(*(f"{cell:>11}" for cell in cells), flush=True)


def soak(server, api, arguments):
    """Gives a sentence for each fault."""
    (capabilities,) = api.call(JUDGE, "GetCapabilities", [{}], PATIENCE)
    usable = {language.id for language in capabilities.languages if language.available}
    languages = [language for language in programs.LANGUAGES if language in usable]
    print(f"seed {arguments.seed}; {CALLERS} callers; sources in {', '.join(languages)}")
    callers = [
        Caller(server, api, languages, f"caller-{i}", random.Random(f"{arguments.seed} {i}"))
        for i in range(CALLERS)
    ]
    for name, files in {"sum": programs.SUM, "dialogue": programs.DIALOGUE}.items():
        callers[0].juiz("import", write_files(server.folder / name, files), "--id", name)

    seconds = arguments.minutes * 60
    rounds = max(FEWEST_ROUNDS, round(seconds / ROUND_SECONDS))
    outcomes = collections.Counter({"checked": 0, "cut short": 0, "failed": 0})
    samples = []
    print_row(["seconds", *outcomes, *gauges.ALLOWANCES])
    start = time.monotonic()
    for number in range(1, rounds + 1):
        # A round that ran late leaves the next at least half its time.
        end = max(start + seconds * number / rounds, time.monotonic() + seconds / rounds / 2)
        with ThreadPoolExecutor(CALLERS) as pool:
            for counts in pool.map(work_until, [end] * CALLERS, callers):
                outcomes.update(counts)
        if server.process.poll() is not None:
            return [f"the server ended with {server.process.returncode}:\n{server.log()[-4000:]}"]
        await_quiet(server)
        samples.append(gauges.sample(server.process.pid, server.data))
        print_row(map(round, [time.monotonic() - start, *outcomes.values(), *samples[-1].values()]))

    faults = list(gauges.growth(samples, {"cache MiB": CACHE_MIB}))
    if outcomes["failed"]:
        faults.append(f"{outcomes['failed']} calls failed or got a wrong verdict")
    server.process.terminate()
    if server.process.wait(PATIENCE) != 0:
        faults.append(f"on SIGTERM the server ended with {server.process.returncode}")
    if left := gauges.cgroups(server.process.pid):
        faults.append(f"the server left {left} cgroups behind")
    return faults + re.findall(r".*level=error.*", server.log())[:10]


def main():
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("minutes", type=float, nargs="?", default=15)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--database", help="the URL of an empty PostgreSQL database")
    arguments = parser.parse_args()
    with contextlib.ExitStack() as stack:
        server = Server(stack.callback, shares_cache=False)
        server.start(*FLAGS, *(["--database", arguments.database] if arguments.database else []))
        api = Api(server.address())
        stack.callback(api.channel.close)
        faults = soak(server, api, arguments)
    print("\n".join(faults) or "every verdict was right, and every figure flat")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
