"""Judges generated programs on HumanEval, MBPP, LiveCodeBench or APPS, and prints pass@k.

Run the same command again to go on after an interruption.
"""

import argparse
import hashlib
import json
import re
import sys
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from .._errors import InvalidTestError, JudgeError, JuizError
from .._judge import Judge, connect
from .._programs import Limits, Program
from .._requests import MAX_SOURCE_BYTES
from .progress import Progress
from .records import InputError, RecordFile
from .results import Results
from .samples import Sample, read_samples
from .tasks import Task, Tasks, read_tests

EPILOG = """example: juiz-eval HumanEval.jsonl.gz samples.jsonl -k 1,10

exit status: 0 every sample was judged; 1 some tasks have faulty tests, and were left out;
2 a wrong call or an unusable file; 3 the judge or the connection failed"""
# It stands in for a program that the server would refuse, so that the sample fails alone.
TOO_LARGE = "raise SystemExit('the program is past the limit of 1 MiB')"


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def counts(text: str) -> list[int]:
    return [count(word) for word in text.split(",")]


def seconds(text: str) -> float:
    if not 0.001 <= float(text) <= 3600:
        raise ValueError(text)
    return float(text)


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "juiz-eval",
        description=__doc__,
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("tasks", metavar="TASKS", type=Path, help="JSON Lines or JSON, or a folder of APPS")
    add("samples", metavar="SAMPLES", type=Path, help="the programs, each with the id of its task")
    add("--results", metavar="FILE", type=Path, help="the default is NAME.results.jsonl by SAMPLES")
    add("-k", metavar="K,...", type=counts, help="the default is those of 1,10,100 that fit")
    add("--time-limit", metavar="SECONDS", type=seconds, help="CPU time a test, if not the set's")
    add("--memory-limit", metavar="MIB", type=count, default=4096, help="the default is 4096")
    add("--server", metavar="ADDR", help="with none, a private one [$JUIZ_SERVER]")
    add("--slots", metavar="N", type=count, help="how many tests a private server runs at once")
    add("--python-modules", metavar="NAMES", default="", help="what it imports once, as numpy")
    add("--json", action="store_true", help="print the summary as JSON")
    add("--version", action="version", version=f"juiz-eval {version('juiz')}")
    options = parser.parse_args()
    if options.results is None:
        if options.samples.is_fifo():
            parser.error("SAMPLES is a pipe, so give --results")
        name = re.sub(r"(\.jsonl?)?(\.gz)?$", "", options.samples.name, count=1)
        options.results = options.samples.parent / f"{name}.results.jsonl"
    return options


def _say(message: str) -> None:
    printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in message)
    print(f"juiz-eval: {printable}", file=sys.stderr)


def _limits(task: Task, options: argparse.Namespace) -> Limits:
    time_seconds = float(options.time_limit or task.set.time_seconds)
    return Limits(time_seconds=time_seconds, memory_bytes=options.memory_limit << 20)


def _digest(sample: Sample, options: argparse.Namespace) -> str:
    limits = _limits(sample.task, options)
    facts = [sample.task.digest, sample.code, limits.time_seconds, limits.memory_bytes]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def _program(sample: Sample, options: argparse.Namespace) -> Program:
    code = sample.task.set.complete(sample.code[: MAX_SOURCE_BYTES + 1])
    source = f"{code}\n".encode(errors="surrogatepass")
    is_too_large = max(len(source), len(sample.code)) > MAX_SOURCE_BYTES
    return replace(
        read_tests(sample.task),
        source=TOO_LARGE if is_too_large else source,
        limits=_limits(sample.task, options),
    )


def _warn_if_numpy_is_missing(judge: Judge, users: int) -> None:
    limits = Limits(time_seconds=30, memory_bytes=2 << 30)
    if not judge.evaluate(
        "\n", language="python", assertions=["import numpy"], limits=limits
    ).accepted:
        _say(f"warning: {users} samples seem to use numpy, which the Python that judges lacks")


def _judge_samples(
    judge: Judge,
    samples: Iterable[Sample],
    results: Results,
    total: int,
    options: argparse.Namespace,
) -> None:
    waiting: deque[tuple[Task, str]] = deque()

    def programs() -> Iterator[Program]:
        for sample in samples:
            waiting.append((sample.task, _digest(sample, options)))
            yield _program(sample, options)

    progress = Progress(results.count, total)
    try:
        with closing(judge.evaluate_many(programs(), return_errors=True)) as outcomes:
            for outcome in outcomes:
                task, digest = waiting.popleft()
                if isinstance(outcome, JuizError) and not isinstance(outcome, InvalidTestError):
                    raise type(outcome)(f"task {task.id}: {outcome}")
                results.add(task, digest, outcome)
                progress.show(results.count, results.verdicts["accepted"])
    finally:
        progress.clear()


def _report(results: Results, tasks: Tasks, options: argparse.Namespace) -> None:
    for task, message in results.faulty.items():
        _say(f"task {task.id} is left out of pass@k: {message}")
    if unsampled := len(tasks) - len(results.samples):
        _say(f"{unsampled} of {len(tasks)} tasks have no sample, and are left out of pass@k")
    rates = {}
    for k in options.k or (1, 10, 100):
        if (rate := results.pass_at(k)) is not None:
            rates[f"pass@{k}"] = rate
        elif options.k:
            _say(f"there is no pass@{k}, which needs {k} samples of every task")
    verdicts = dict(sorted(results.verdicts.items(), key=lambda item: (-item[1], item[0])))
    judged = len(results.samples) - len(results.faulty)
    if options.json:
        print(json.dumps({"tasks": judged, "samples": results.count, "verdicts": verdicts} | rates))
        return
    tally = ", ".join(f"{n} {verdict.replace('_', ' ')}" for verdict, n in verdicts.items())
    print(f"samples: {results.count} ({tally})\ntasks: {judged}\nresults: {options.results}")
    for name, rate in rates.items():
        print(f"{name}: {rate:.4f}")


def _run(options: argparse.Namespace, stack: ExitStack) -> int:
    tasks = Tasks(options.tasks, stack)
    file = RecordFile(options.samples, stack)
    # A first pass finds a faulty sample before any time is spent on judging.
    total, numpy_users = 0, 0
    modules = set(filter(None, options.python_modules.split(",")))
    for sample in read_samples(file, tasks):
        total += 1
        numpy_users += bool(re.search(r"\bnumpy\b|\bnp\.", sample.code))
        modules.update(sample.task.set.modules)
    if total == 0:
        raise InputError(f"{options.samples} holds no sample")

    results = Results(options.results, stack)
    samples = read_samples(file, tasks)
    first = next((s for s in samples if not results.resume(s.task, _digest(s, options))), None)
    results.check_all_are_read()
    if results.count:
        _say(f"{options.results} already has {results.count} of the {total} results")
    if first:
        with connect(options.server, slots=options.slots, python_modules=sorted(modules)) as judge:
            if numpy_users:
                _warn_if_numpy_is_missing(judge, numpy_users)
            _judge_samples(judge, chain([first], samples), results, total, options)
    _report(results, tasks, options)
    return 1 if results.faulty else 0


def main() -> int:
    options = _parse_options()
    # Some tests hold integers of more digits than Python reads by default.
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    # Parsing a sample may warn of its style.
    warnings.simplefilter("ignore", SyntaxWarning)
    try:
        with ExitStack() as stack:
            return _run(options, stack)
    except KeyboardInterrupt:
        _say("interrupted; run the same command to go on")
        return 130
    except JudgeError as error:
        _say(f"{error}; run the same command to go on")
        return 3
    except OSError as error:
        _say(f"{error.filename or options.results}: {error.strerror}")
        return 2
    except (InputError, JuizError) as error:
        _say(str(error))
        return 2
