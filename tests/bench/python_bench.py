"""Measures the Python client against running programs with no sandbox, and prints table rows.

Run it with the Python of a virtual environment that has the client and numpy, and with juizd on
PATH. That Python then runs the programs on both sides. The case `humaneval` also needs bubblewrap,
a checkout of openai/human-eval with what it imports, and CodeT's samples.
"""

import argparse
import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import juiz
from juiz._eval.records import RecordFile
from juiz._eval.samples import Samples
from juiz._eval.tasks import Tasks

PLAIN = "print(sum(map(int, input().split())))\n"
NUMPY = "import numpy\nprint(numpy.array(input().split(), dtype=int).sum())\n"
TIMEOUT_SECONDS = 3
# A cap on the address space of each of the peer's processes, as juiz-eval has on memory.
MEMORY_MIB = 4096
PEER = """import sys
from human_eval.evaluation import evaluate_functional_correctness as evaluate
print(evaluate(sys.argv[1], [1], int(sys.argv[2]), float(sys.argv[3]), sys.argv[4]))
"""


def row(case, figure, value, least=None, most=None):
    target = f"≥ {least}" if least is not None else f"≤ {most}" if most is not None else ""
    if (least is not None and value < least) or (most is not None and value > most):
        target += ", **missed**"
    print(f"| `{case}` | {figure} | {value:.3g} | {target} |", flush=True)


def note(text):
    print(text, file=sys.stderr, flush=True)


def rate(run, count):
    tests = [(f"{n} {n + 1}\n", f"{2 * n + 1}\n") for n in range(count)]
    start = time.monotonic()
    passed = run(tests)
    seconds = time.monotonic() - start
    if passed != count:
        sys.exit(f"only {passed} of {count} tests passed")
    return count / seconds


def race(options, scratch, source, modules, counts):
    """Gives the median ratio of the rates. `counts` are the tests of a round on each side."""
    script = scratch / "program.py"
    script.write_text(source)
    environment = os.environ | {"OMP_NUM_THREADS": "1"}

    def spawn(test):
        command = [sys.executable, script]
        run = subprocess.run(
            command, input=test[0], capture_output=True, text=True, env=environment
        )
        return run.stdout == test[1]

    with (
        juiz.connect("", slots=options.workers, python_modules=modules) as judge,
        ThreadPoolExecutor(options.workers) as pool,
    ):
        sides = (
            lambda tests: judge.evaluate(source, language="python", tests=tests).passed,
            lambda tests: sum(pool.map(spawn, tests)),
        )
        for side in sides:
            rate(side, 4 * options.workers)
        ratios = []
        for number in range(options.rounds):
            order = (0, 1) if number % 2 == 0 else (1, 0)
            rates = {i: rate(sides[i], min(counts[i], options.limit or counts[i])) for i in order}
            note(f"{modules}: juiz {rates[0]:.0f}, subprocess.run {rates[1]:.1f} tests a second")
            ratios.append(rates[0] / rates[1])
    return statistics.median(ratios)


def stdin_case(options, scratch):
    ratio = race(options, scratch, PLAIN, [], (2000, 400))
    row("python", "rate of the client / subprocess.run", ratio, least=4)
    ratio = race(options, scratch, NUMPY, ["numpy"], (2000, 60))
    row("python", "the same, with numpy imported", ratio, least=20)


def peak_mib(process):
    for line in Path(f"/proc/{process}/status").read_text().splitlines():
        if line.startswith("VmHWM:"):
            return int(line.split()[1]) / 1024
    return 0


def run_juiz(options, tasks, samples, results):
    """Gives the seconds, and the peak memory of the client and of its server."""
    command = [Path(sys.executable).with_name("juiz-eval"), tasks, samples, "--server="]
    command += [f"--results={results}", f"--slots={options.workers}"]
    command += [f"--time-limit={TIMEOUT_SECONDS}", f"--memory-limit={MEMORY_MIB}"]
    # Nothing is compiled yet, as for new samples.
    environment = os.environ | {"JUIZ_DATA": f"{results}.data"}
    client = server = 0
    start = time.monotonic()
    with subprocess.Popen(command, stdout=sys.stderr, env=environment) as run:
        while run.poll() is None:
            with suppress(OSError):
                client = max(client, peak_mib(run.pid))
                children = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
                server = max([server, *map(peak_mib, children)])
            time.sleep(0.1)
    if run.returncode != 0:
        sys.exit("juiz-eval failed")
    return time.monotonic() - start, client, server


def run_peer(options, tasks, samples):
    """human-eval's harness has no sandbox. It can write only to /tmp and the samples' folder."""
    command = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--clearenv"]
    command += ["--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    for private in "/tmp", "/run":
        command += ["--size", str(1 << 30), "--tmpfs", private]
    for folder in sys.prefix, options.human_eval:
        command += ["--ro-bind", folder, folder]
    command += ["--bind", samples.parent, samples.parent, "--chdir", "/tmp"]
    variables = {"PYTHONPATH": options.human_eval, "PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"}
    for name, value in variables.items():
        command += ["--setenv", name, value]
    command += ["/usr/bin/prlimit", f"--as={MEMORY_MIB << 20}", f"--fsize={1 << 30}", "--core=0"]
    command += ["--nproc=4096", sys.executable, "-B", "-c", PEER, samples, str(options.workers)]
    command += [str(TIMEOUT_SECONDS), tasks]
    start = time.monotonic()
    run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if run.returncode != 0:
        sys.exit("human-eval failed:\n" + run.stderr.decode(errors="replace")[-2000:])
    return time.monotonic() - start


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def humaneval_case(options, scratch):
    source = options.human_eval / "data/HumanEval.jsonl.gz"
    with ExitStack() as stack:
        found = list(Samples(RecordFile(options.samples, stack), Tasks(source, stack)))
    found = found[:: max(1, len(found) // (options.limit or len(found)))][: options.limit]
    # CodeT's prompts are not HumanEval's, so both sides get whole programs and empty prompts.
    samples = [{"task_id": sample.task.id, "completion": sample.code} for sample in found]
    used = {sample["task_id"] for sample in samples}
    tasks = map(json.loads, gzip.decompress(source.read_bytes()).splitlines())
    tasks = [task | {"prompt": ""} for task in tasks if task["task_id"] in used]
    (scratch / "peer").mkdir()
    tasks_file = write_lines(scratch / "peer/tasks.jsonl", tasks)
    samples_file = write_lines(scratch / "peer/samples.jsonl", samples)
    tenth_file = write_lines(scratch / "tenth.jsonl", samples[::10])

    _, *small = run_juiz(options, tasks_file, tenth_file, scratch / "tenth.results")
    ours, *peaks = run_juiz(options, tasks_file, samples_file, scratch / "results")
    theirs = run_peer(options, tasks_file, samples_file)
    note(f"{len(samples)} samples: juiz-eval {ours:.1f} s, human-eval {theirs:.1f} s")

    results = read_lines(scratch / "results"), read_lines(f"{samples_file}_results.jsonl")
    differing = [(a, b) for a, b in zip(*results, strict=True) if a["passed"] != b["passed"]]
    for a, b in differing:
        note(f"{a['task_id']} sample {a['completion_id']}: juiz-eval {a['verdict']}")
        note(f"  {a['message']!r}; human-eval {b['result']!r}\n  {b['completion']!r}")
    row("humaneval", "rate of juiz-eval / human-eval", theirs / ours, least=3)
    # Each side must spend the whole timeout on these, which bounds the ratio above.
    endless = sum(result["verdict"] == "time_limit_exceeded" for result in results[0])
    waiting = endless * TIMEOUT_SECONDS / options.workers
    row("humaneval", f"seconds that {endless} timeouts take on either side", waiting)
    row("humaneval", "the ratio without those seconds", (theirs - waiting) / (ours - waiting))
    row("humaneval", f"results that differ, of {len(samples):,}", len(differing))
    for name, peak, before in zip(("client", "server"), peaks, small, strict=True):
        row("humaneval", f"peak MiB of the {name}", peak)
        row("humaneval", f"peak of all samples / a tenth of them, {name}", peak / before)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("cases", nargs="+", choices=["python", "humaneval"])
    add("--workers", type=int, default=len(os.sched_getaffinity(0)))
    add("--rounds", type=int, default=5, help="of the case python")
    add("--limit", type=int, help="the most tests in a round, and the most samples")
    add("--human-eval", type=lambda path: Path(path).resolve(), metavar="CHECKOUT")
    add("--samples", type=Path, metavar="FILE")
    options = parser.parse_args()
    if sys.prefix == sys.base_prefix:
        parser.error("run it in a virtual environment, so that both sides use the same Python")
    if "humaneval" in options.cases and not (options.human_eval and options.samples):
        parser.error("humaneval needs --human-eval and --samples")
    print("| Case | Figure | Result | Target |\n|---|---|---|---|", flush=True)
    for case in options.cases:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["JUIZ_DATA"] = f"{folder}/data"
            (stdin_case if case == "python" else humaneval_case)(options, Path(folder))


if __name__ == "__main__":
    main()
