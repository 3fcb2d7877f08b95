"""Runs clang-tidy in parallel, skipping each source that has passed before.

    tidy.py CLANG_TIDY JOBS CACHE FILE...

It runs from the project's root. A source is checked as it is built, together with the rest of its
library, and a header through every source that includes it. A pass is remembered by a digest of all
that decides it, with the checkout's own path left out, so clones share the cache.
"""

import hashlib
import json
import platform
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path.cwd()
BUILD = ROOT / "build"
# The tool brings a system root of its own, but the code is built against the host's.
HOST = ["--sysroot=/", "--gcc-toolchain=/usr", f"--target={platform.machine()}-linux-gnu"]
EXTRA = ["-Wno-unknown-warning-option", *HOST]
TIDY = [sys.argv[1], "--quiet", *(f"--extra-arg={flag}" for flag in EXTRA)]


@dataclass
class Source:
    path: Path
    flags: list[str]
    # The project's files that it is made of: itself, or those that a unity build joins in it.
    parts: list[Path]


def find_sources(files: list[Path]) -> list[Source]:
    """The sources among `files` and, if there is a header among them, all that are built."""
    sources = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        words = shlex.split(entry["command"])
        parts = [path]
        if path.parent.name == "Unity":
            parts = [resolve(name) for name in re.findall(r'#include "(.*)"', path.read_text())]
        if not parts[0].is_relative_to(BUILD):
            sources.append(Source(path, words[1 : words.index("-o")], parts))
    named = {file for file in files if file.suffix != ".h"}
    unbuilt = named.difference(*(source.parts for source in sources))
    if len(named) == len(files):
        sources = [source for source in sources if not named.isdisjoint(source.parts)]
    sources += [Source(path, default_flags(path), [path]) for path in sorted(unbuilt)]
    # The longest first, so that no core waits for it at the end.
    return sorted(sources, key=lambda source: -len(source.parts))


def default_flags(path: Path) -> list[str]:
    """For what the build leaves out, such as example submissions."""
    standard = "-std=gnu17" if path.suffix == ".c" else "-std=c++20"
    return [standard, f"-I{ROOT}", f"-I{BUILD}/include", "-isystem", str(BUILD / "generated")]


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, cwd=BUILD, capture_output=True, errors="replace", check=False)


def files_read(source: Source) -> list[Path]:
    """The source and all that it includes. Empty if it cannot be preprocessed."""
    rule = run(["clang-19", "-M", "-w", *source.flags, str(source.path)])
    if rule.returncode != 0:
        return []
    names = re.split(r"(?<!\\)\s+", rule.stdout.replace("\\\n", " ").strip())[1:]
    return [resolve(name.replace("\\ ", " ")) for name in names]


@cache
def resolve(name: str) -> Path:
    return (BUILD / name).resolve()


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).hexdigest()


@cache
def tidy_version() -> str:
    return run([TIDY[0], "--version"]).stdout.partition("Host CPU")[0]


def configs(source: Source) -> list[Path]:
    """The nearest first."""
    folders = source.parts[0].parents
    return [path for folder in folders if (path := folder / ".clang-tidy").exists()]


def cache_key(source: Source, inputs: list[Path]) -> str:
    facts = [tidy_version(), *TIDY[1:], *source.flags]
    facts += [f"{path} {digest(path)}" for path in configs(source) + inputs]
    return hashlib.sha256("\n".join(facts).replace(str(ROOT), "").encode()).hexdigest()


def check(source: Source, wanted: set[Path], passes: Path) -> str:
    inputs = files_read(source)
    if wanted.isdisjoint([source.path, *inputs]):
        return "unrelated"
    record = passes / cache_key(source, inputs)
    if record.exists():
        return "cached"
    config = f"--config-file={configs(source)[0]}"
    result = run([*TIDY, config, str(source.path), "--", *source.flags])
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
        return "failed"
    if inputs:
        record.touch()
    return "passed"


def main() -> int:
    jobs, folder, *names = sys.argv[2:]
    passes = Path(folder)
    passes.mkdir(parents=True, exist_ok=True)
    wanted = {Path(name).resolve() for name in names}
    with ThreadPoolExecutor(int(jobs)) as pool:
        outcomes = list(pool.map(lambda s: check(s, wanted, passes), find_sources(list(wanted))))
    print(", ".join(f"{outcomes.count(kind)} {kind}" for kind in ("passed", "cached", "failed")))
    return int("failed" in outcomes)


if __name__ == "__main__":
    sys.exit(main())
