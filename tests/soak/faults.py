"""The faults of the soak test. Each strikes, waits, and undoes what an operator would undo."""

import contextlib
import os
import resource
import signal
import socket
import time

import gauges
import grpc
import programs
from caller import Caller, expect, write_files
from cluster import DESCRIPTORS, LEASE_SECONDS
from submitter import SUBMISSIONS, Submitter


def signal_all(pids, number):
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def kill(cluster, random):
    cluster.mortal.process.kill()
    cluster.mortal.process.wait()
    cluster.mortal.launch()


def freeze(cluster, random):
    """Stops a server until its leases run out. Half the time its programs stop too."""
    pid = random.choice(cluster.nodes).process.pid
    pids = random.choice([[pid], gauges.tree(pid)])
    signal_all(pids, signal.SIGSTOP)
    time.sleep(LEASE_SECONDS + 0.5)
    signal_all(pids[::-1], signal.SIGCONT)


def stopped_helpers(cluster, random):
    """Nobody but the server continues them."""
    every = gauges.statuses()
    tree = gauges.tree(cluster.steady.process.pid, every)
    signal_all([pid for pid in tree if "juiz-sandbox" in every[pid]["Name"]], signal.SIGSTOP)


def full_disk(cluster, random):
    ballast = cluster.disk / "ballast"
    with ballast.open("wb", buffering=0) as file:
        end = time.monotonic() + 1.5
        # A server may free some space meanwhile.
        while time.monotonic() < end:
            disk = os.statvfs(cluster.disk)
            with contextlib.suppress(OSError):
                room = disk.f_bavail * disk.f_frsize
                os.posix_fallocate(file.fileno(), os.fstat(file.fileno()).st_size, room)
            time.sleep(0.02)
    ballast.unlink()


def store_trouble(cluster, random):
    """PostgreSQL crashes or allows few connections. Somebody holds SQLite's write lock."""
    if not cluster.postgres:
        with cluster.sqlite() as database:
            database.execute("BEGIN IMMEDIATE")
            time.sleep(LEASE_SECONDS + 0.5)
    elif random.random() < 0.5:
        cluster.postgres.crash()
        cluster.postgres.ensure_running()
    else:
        cluster.postgres.query(f"ALTER ROLE juiz CONNECTION LIMIT {random.randint(0, 3)}")
        cluster.postgres.query(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'juiz'"
        )
        time.sleep(1.5)
        cluster.postgres.query("ALTER ROLE juiz CONNECTION LIMIT -1")


def swollen_requests(cluster, random):
    """A request that inflates to 128 MiB, and one made of eight million empty files."""
    empty_files = b"\x12\x80\xc8\xd0\x07" + b"\x12\x00" * 8_000_000
    token = random.choice([None, cluster.tokens["neighbour"]])
    for request in [bytes(128 << 20), empty_files]:
        try:
            cluster.steady.api.unary(
                SUBMISSIONS, "CreateSubmission", request, token, compression=grpc.Compression.Gzip
            )
        except grpc.RpcError as error:
            refusals = ["RESOURCE_EXHAUSTED", "INVALID_ARGUMENT"] if token else ["UNAUTHENTICATED"]
            expect(error.code().name in refusals, True, error)
        else:
            raise AssertionError("a swollen request was accepted")


def endless_yaml(cluster, random):
    files = programs.DIALOGUE | {"problem.yaml": "{name: x},"}
    package = write_files(cluster.steady.folder / "endless", files)
    said = Caller(cluster.steady, "importer", random).juiz("import", package, status=2)
    expect("problem.yaml" in said, True, said)


def idle_connections(cluster, random):
    host, port = cluster.steady.address(random.choice(["listening", "API"])).split(":")
    with contextlib.ExitStack() as stack:
        for _ in range(DESCRIPTORS + 200):
            idle = stack.enter_context(socket.socket())
            idle.setblocking(False)
            idle.connect_ex((host, int(port)))
        time.sleep(1)


def no_descriptors(cluster, random):
    pid = cluster.steady.process.pid
    left = random.choice([3, gauges.descriptors(pid)])
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (left, DESCRIPTORS))
    time.sleep(1)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (DESCRIPTORS, DESCRIPTORS))


def runaway_neighbours(cluster, random):
    """They run beside the programs whose verdicts they once changed."""
    runaways = [(programs.runaway(name), "TIME_LIMIT_EXCEEDED") for name in programs.RUNAWAYS]
    cases = [runaways[0], programs.MANY_EXCHANGES, runaways[1], programs.LARGE_OUTPUT]
    expect(Submitter(cluster, "neighbour").judge(cases), [], "beside a runaway program")


def sleepers(cluster, random):
    """Repeated own tests ask for every slot for minutes. Others must be judged all the same."""
    neighbour = Submitter(cluster, "neighbour")
    ids = [neighbour.create(programs.SLEEPER) for _ in range(8)]
    expect(Submitter(cluster, "bystander").judge([programs.known(random)]), [], "")
    for which in ids:
        neighbour.call("CancelSubmission", {"id": which})


def mixed_calls(cluster, random):
    """Every other kind of call, of which many are abandoned halfway."""
    caller = Caller(cluster.steady, "mixed", random)
    end = time.monotonic() + 1.5
    while time.monotonic() < end:
        caller.step()


FAULTS = [kill, freeze, stopped_helpers, full_disk, store_trouble, swollen_requests, endless_yaml]
FAULTS += [idle_connections, no_descriptors, runaway_neighbours, sleepers, mixed_calls]
