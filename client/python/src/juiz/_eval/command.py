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
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from .._errors import InvalidTestError, JudgeError, JuizError
from .._judge import Judge, connect
from .._programs import Limits, Program
from .._requests import MAX_SOURCE_BYTES
from .._results import Result
from .progress import Progress
from .records import InputError, RecordFile
from .results import Results
from .samples import Sample, Samples
from .tasks import Task, Tasks, read_tests

EPILOG = """example: juiz-eval HumanEval.jsonl.gz samples.jsonl -k 1,10

exit status: 0 every sample was judged; 1 tasks with faulty tests or an empty list were left out;
2 a wrong call or an unusable file; 3 the judge or the connection failed"""
MOST_NAMED = 20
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


def _several(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _limits(task: Task, options: argparse.Namespace) -> Limits:
    time_seconds = float(options.time_limit or task.set.time_seconds)
    return Limits(time_seconds=time_seconds, memory_bytes=options.memory_limit << 20)


def _digest(sample: Sample, options: argparse.Namespace) -> str:
    limits = _limits(sample.task, options)
    facts = [sample.task.digest, sample.code, limits.time_seconds, limits.memory_bytes]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def _program(sample: Sample, tests: Program, options: argparse.Namespace) -> Program:
    code = sample.task.set.complete(sample.code[: MAX_SOURCE_BYTES + 1])
    source = f"{code}\n".encode(errors="surrogatepass")
    is_too_large = max(len(source), len(sample.code)) > MAX_SOURCE_BYTES
    return replace(
        tests,
        source=TOO_LARGE if is_too_large else source,
        limits=_limits(sample.task, options),
    )


def _check_judge(judge: Judge, limits: Limits, numpy_users: int) -> None:
    """Raises at once what would keep every sample from being judged."""
    judge.evaluate("\n", language="python", assertions=["pass"], limits=limits)
    if numpy_users:
        ample = Limits(time_seconds=30, memory_bytes=2 << 30)
        probe = judge.evaluate("\n", language="python", assertions=["import numpy"], limits=ample)
        if not probe.accepted:
            users = _several(numpy_users, "sample")
            _say(f"warning: the Python that judges lacks numpy, which {users} may need")


def _judge_samples(
    judge: Judge, samples: Samples, results: Results, options: argparse.Namespace
) -> None:
    """A sample that cannot be judged is named and gets no result, so the next run tries it."""
    waiting: deque[tuple[Sample, str, InvalidTestError | None]] = deque()

    def programs() -> Iterator[Program]:
        for sample in samples:
            if results.has(sample):
                continue
            digest, tests = _digest(sample, options), read_tests(sample.task)
            if isinstance(tests, Program):
                waiting.append((sample._replace(code=""), digest, None))
                yield _program(sample, tests, options)
            else:
                waiting.append((sample._replace(code=""), digest, tests))
                # It keeps the sample's place in the order, and is never sent.
                yield Program("")

    progress = Progress(results.count, samples.counts.total())
    unjudged = 0
    try:
        with closing(judge.evaluate_many(programs(), return_errors=True)) as outcomes:
            for outcome in outcomes:
                sample, digest, fault = waiting.popleft()
                if fault or isinstance(outcome, Result | InvalidTestError):
                    results.add(sample, digest, fault or outcome)
                    progress.show(results.count, results.verdicts["accepted"])
                elif (unjudged := unjudged + 1) <= MOST_NAMED:
                    progress.clear()
                    name = f"completion {sample.completion_id} of task {sample.task.id}"
                    _say(f"{name} has no result: {outcome}")
    finally:
        progress.clear()


def _rates(results: Results, options: argparse.Namespace) -> dict[str, float]:
    rates = {}
    for k in options.k or (1, 10, 100):
        if (rate := results.pass_at(k)) is not None:
            rates[f"pass@{k}"] = rate
        elif options.k:
            _say(f"there is no pass@{k}, which needs {_several(k, 'sample')} of every task")
    return rates


def _report(results: Results, tasks: Tasks, samples: Samples, options: argparse.Namespace) -> int:
    """Gives the exit status."""
    empty = "its list of samples is empty; put null in it to count a failure"
    left_out = results.faulty | {task: empty for task, n in samples.counts.items() if n == 0}
    for task, message in left_out.items():
        _say(f"task {task.id} is left out of pass@k: {message}")
    if unsampled := len(tasks) - len(samples.counts):
        _say(f"pass@k leaves out {unsampled} of {len(tasks)} tasks, for which there is no sample")
    if missing := dict(results.missing_modules.most_common()):
        _say(
            f"warning: {_several(sum(missing.values()), 'sample')} failed with ModuleNotFoundError "
            f"for {', '.join(missing)}; install what should be there, delete {options.results} "
            "and run again"
        )
    if unjudged := samples.counts.total() - results.count:
        _say(
            f"{_several(unjudged, 'sample')} could not be judged, so there is no pass@k; "
            "run the same command to try again"
        )
    rates = {} if unjudged else _rates(results, options)
    verdicts = dict(sorted(results.verdicts.items(), key=lambda item: (-item[1], item[0])))
    judged = len(results.samples) - len(results.faulty)
    if options.json:
        summary = {"tasks": judged, "samples": results.count, "verdicts": verdicts}
        print(json.dumps(summary | {"missing_modules": missing} | rates))
    else:
        tally = ", ".join(f"{n} {verdict.replace('_', ' ')}" for verdict, n in verdicts.items())
        print(f"samples: {results.count} ({tally})\ntasks: {judged}\nresults: {options.results}")
        for name, rate in rates.items():
            print(f"{name}: {rate:.4f}")
    return 3 if unjudged else 1 if left_out else 0


def _run(options: argparse.Namespace, stack: ExitStack) -> int:
    tasks = Tasks(options.tasks, stack)
    samples = Samples(RecordFile(options.samples, stack), tasks)
    # A first pass finds a faulty sample before any time is spent on judging.
    numpy_users = sum(bool(re.search(r"\bnumpy\b|\bnp\.", sample.code)) for sample in samples)
    total = samples.counts.total()
    if total == 0:
        raise InputError(f"{options.samples} holds no sample")

    results = Results(options.results, stack)
    results.resume((sample, _digest(sample, options)) for sample in samples)
    if results.count:
        _say(f"{options.results} already has {results.count} of {_several(total, 'result')}")
    if results.count < total:
        modules = set(options.python_modules.replace(",", " ").split())
        modules.update(*(task.set.modules for task in samples.counts))
        with connect(options.server, slots=options.slots, python_modules=sorted(modules)) as judge:
            _check_judge(judge, _limits(next(iter(samples.counts)), options), numpy_users)
            _judge_samples(judge, samples, results, options)
    results.finish()
    return _report(results, tasks, samples, options)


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
