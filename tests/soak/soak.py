"""Sends batches of submissions, each under one fault, and measures a server between them."""

import argparse
import collections
import contextlib
import os
import random
import resource
import shutil
import signal
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gauges
import programs
from caller import Caller, write_files
from cluster import CACHE_MIB, PATIENCE, Cluster, eventually
from faults import FAULTS, signal_all
from submitter import DONE, Submitter

BATCH = 500
# One thread submits for each.
OWNERS = ["platform", "platform", "platform", "school"]
# Growth shows only once every fault has struck this often.
FEWEST_CYCLES = 3
MOST_PROCESSES = 1000
MOST_MIB = 8192


def enforce_outer_cap(seconds):
    """Kills all that the soak has started, if that takes too much of the machine."""
    deadline = time.monotonic() + seconds
    while True:
        time.sleep(0.5)
        every = gauges.statuses()
        pids = gauges.tree(os.getpid(), every)
        mib = sum(gauges.resident_mib(every[pid]) for pid in pids)
        if len(pids) > MOST_PROCESSES or mib > MOST_MIB or time.monotonic() > deadline:
            print(f"the outer cap kills {len(pids)} processes, of {mib:.0f} MiB", flush=True)
            signal_all(pids[::-1], signal.SIGKILL)


def print_row(cells):
    print(*(f"{cell:>11}" for cell in cells), flush=True)


def run_batch(cluster, size, fault, draw):
    """Gives a sentence for each thing that went wrong."""
    cases = [programs.known(draw) for _ in range(size)]
    with ThreadPoolExecutor(len(OWNERS)) as pool:
        judged = [
            pool.submit(Submitter(cluster, owner).judge, cases[i :: len(OWNERS)])
            for i, owner in enumerate(OWNERS)
        ]
        time.sleep(draw.uniform(0, size / 2000))
        wrong = []
        try:
            fault(cluster, draw)
        except Exception:
            wrong.append(traceback.format_exc())
        cluster.await_health()
        wrong += [sentence for each in judged for sentence in each.result()]
    return [f"under {fault.__name__}: {sentence}" for sentence in wrong]


def audit(cluster, sent):
    """The store must hold each submission once, with one final judgement."""
    owners = ", ".join(f"CAST('{owner}' AS {cluster.bytes_type})" for owner in set(OWNERS))
    finals = "SELECT count(*) FROM judgements WHERE submission = number AND verdict <> 0"
    for what, condition in {
        "are stored": "1 = 1",
        "are done, with one verdict": f"state = {DONE} AND ({finals}) = 1",
    }.items():
        sql = f"SELECT count(*) FROM submissions WHERE owner IN ({owners}) AND {condition}"
        if (found := cluster.count(sql)) != sent:
            yield f"of {sent} submissions, {found} {what}"


def stop(node):
    node.process.terminate()
    if node.process.wait(PATIENCE) != 0:
        yield f"on SIGTERM a server ended with {node.process.returncode}"
    if left := gauges.cgroups(node.process.pid):
        yield f"a server left {left} cgroups behind"


def soak(cluster, total, faults, draw):
    """Gives a sentence for each thing that went wrong."""
    for name, files in programs.PROBLEMS.items():
        package = write_files(cluster.steady.folder / name, files)
        Caller(cluster.steady, name, draw).juiz("import", package, "--id", name)

    batches = max(len(faults), total // BATCH)
    struck = collections.Counter()
    wrong, samples = [], []
    sent, start = 0, time.monotonic()
    print_row(["seconds", "submissions", "wrong", *gauges.ALLOWANCES])
    for number in range(batches):
        if number % len(faults) == 0:
            draw.shuffle(faults)
        fault = faults[number % len(faults)]
        size = (total - sent) // (batches - number)
        for sentence in run_batch(cluster, size, fault, draw):
            print(sentence, flush=True)
            wrong.append(sentence.splitlines()[0][:200])
        sent += size
        struck[fault.__name__] += 1
        eventually(lambda: cluster.count("SELECT count(*) FROM queue") == 0, "the queue was empty")
        samples.append(gauges.sample(cluster.steady.process.pid, cluster.steady.data))
        if (number + 1) % len(faults) == 0 or sent == total:
            print_row(
                map(round, [time.monotonic() - start, sent, len(wrong), *samples[-1].values()])
            )

    print("faults:", ", ".join(f"{name} {count}" for name, count in sorted(struck.items())))
    again = cluster.count("SELECT count(*) FROM submissions WHERE attempts > 1")
    print(f"{again} submissions took more than one attempt")
    if batches >= FEWEST_CYCLES * len(FAULTS):
        wrong += gauges.growth(samples, {"cache MiB": CACHE_MIB})
    else:
        print("this run is too short to show growth")
    return [*wrong, *audit(cluster, total), *stop(cluster.mortal), *stop(cluster.steady)]


def main():
    names = {fault.__name__: fault for fault in FAULTS}
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("submissions", type=int, nargs="?", default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--store", choices=["sqlite", "postgres"], help="use only this store")
    parser.add_argument("--fault", choices=names, action="append", help="use only this fault")
    parser.add_argument("--disk", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    _, most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
    seconds = 1200 + arguments.submissions / 20
    threading.Thread(target=enforce_outer_cap, args=[seconds], daemon=True).start()

    stores = [arguments.store] if arguments.store else ["sqlite", "postgres"]
    wrong = []
    for store in stores:
        print(f"{store}, with seed {arguments.seed}")
        with contextlib.ExitStack() as stack:
            folder = arguments.disk / store
            folder.mkdir()
            stack.callback(shutil.rmtree, folder)
            cluster = Cluster(stack.callback, folder, store)
            faults = [names[name] for name in arguments.fault or names]
            draw = random.Random(f"{arguments.seed} {store}")
            wrong += soak(cluster, arguments.submissions // len(stores), faults, draw)
    print("\n".join(wrong) or "every submission has one verdict, and it is right")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
