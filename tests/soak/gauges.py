"""What a server holds, and whether that grows."""

import contextlib
import os
import statistics
from pathlib import Path

MIB = 1 << 20

# How far each may rise and still be flat. Pools of helpers, hosts and threads come and go.
ALLOWANCES = {
    "descriptors": 12,
    "threads": 6,
    "processes": 3,
    "cgroups": 4,
    "data MiB": 8,
    "cache MiB": 8,
    "server MiB": 12,
    "helpers MiB": 24,
}


def statuses():
    """Of every process, by its id."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            lines = path.read_text(errors="replace").splitlines()
            found[int(path.parent.name)] = dict(line.split(":", 1) for line in lines)
    return found


def tree(pid, every=None):
    """The process and all that it started, with parents before their children."""
    every = every or statuses()
    found = [pid]
    for parent in found:
        found += [child for child, status in every.items() if int(status["PPid"]) == parent]
    return found


def resident_mib(status):
    return int(status.get("VmRSS", "0").split()[0]) / 1024


def descriptors(pid):
    # A helper may hide them from all but root.
    with contextlib.suppress(OSError):
        return len(os.listdir(f"/proc/{pid}/fd"))
    return 0


def disk_bytes(folder):
    """It leaves out the database, which grows with the submissions."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in [".", *(name for name in names if not name.startswith("juiz.db"))]:
            with contextlib.suppress(FileNotFoundError):
                total += os.lstat(Path(parent, name)).st_blocks * 512
    return total


def cgroups(pid):
    prefix = f"juiz-{os.stat('/proc/self/ns/pid').st_ino}-{pid}-"
    return sum(n.startswith(prefix) for _, names, _ in os.walk("/sys/fs/cgroup") for n in names)


def sample(pid, data):
    """A figure for each of ALLOWANCES, of the server `pid` with all that it started."""
    every = statuses()
    pids = tree(pid, every)
    resident = [resident_mib(every[each]) for each in pids]
    cache = disk_bytes(data / "cache")
    return {
        "descriptors": sum(map(descriptors, pids)),
        "threads": sum(int(every[each]["Threads"]) for each in pids),
        "processes": len(pids),
        "cgroups": cgroups(pid),
        "data MiB": (disk_bytes(data) - cache) / MIB,
        "cache MiB": cache / MIB,
        "server MiB": resident[0],
        "helpers MiB": sum(resident[1:]),
    }


def growth(samples, ceilings):
    """A sentence for each figure whose median rose from the second third to the last.

    A figure that has one of the `ceilings` may grow up to it.
    """
    third = len(samples) // 3
    for name, allowance in ALLOWANCES.items():
        before = statistics.median(each[name] for each in samples[third:-third])
        after = statistics.median(each[name] for each in samples[-third:])
        if after > max(before, ceilings.get(name, 0)) + allowance:
            yield f"{name} rose from {before:.0f} to {after:.0f}"
