"""Runs each page's commands in one bash, in a scratch copy of the checkout, and checks them."""

import contextlib
import difflib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from markdown import Command, PageError, commands_of, comparable

ROOT = Path(__file__).resolve().parents[2]
SECONDS_FOR_A_PAGE = 300

# Pages name fixed ports, so each gets a network of its own, in which it can reach nothing else.
KEEP_USER = ["--user", "--map-current-user", "--keep-caps"] if os.geteuid() != 0 else []
OWN_NETWORK = ["unshare", *KEEP_USER, "--net", "sh", "-c"]
OWN_NETWORK += ['ip link set lo up && exec setpriv --ambient-caps=-all --inh-caps=-all "$@"', "sh"]

PRELUDE = """
set -o pipefail
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
await_server() {
  until grep -q 'listening on' "$1"; do kill -0 $! || return; sleep 0.02; done
}
"""


def script_of(commands: list[Command], records: Path) -> str:
    """Keeps each command's output and status, and stops at the first status that is wrong."""
    script = PRELUDE
    for index, command in enumerate(commands):
        record = shlex.quote(str(records / str(index)))
        script += f"{{\n{command.text}\n}} >{record}.out 2>&1\n"
        if command.text.split(" #")[0].rstrip().endswith("&"):
            script += f"await_server {record}.out\n"
        script += f"exited=$?; echo $exited >{record}.status\n"
        script += f"[[ $exited == {command.status} ]] || exit\n"
    return script


def furnish(scratch: Path) -> dict[str, str]:
    """Lays out a built checkout and a home, and gives the environment that goes with them."""
    for folder in ("docs", "plugins", "proto"):
        shutil.copytree(ROOT / folder, scratch / "juiz" / folder)
    (scratch / "juiz/build").mkdir()
    for folder in ("bin", "lib", "libexec", "share"):
        (scratch / "juiz/build" / folder).symlink_to(ROOT / "build" / folder)
    (scratch / "records").mkdir()
    # The other tests' compile cache, so that each language is tested only once.
    cache = ROOT / "build/test-data/cache"
    cache.mkdir(parents=True, exist_ok=True)
    (scratch / "data").mkdir()
    (scratch / "data/cache").symlink_to(cache)
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("JUIZ_") and not name.lower().endswith("_proxy")
    }
    path = f"{ROOT / 'build/bin'}:{environment['PATH']}"
    return environment | {"JUIZ_DATA": str(scratch / "data"), "PATH": path}


def check(command: Command, record: Path) -> None:
    output, status = record.with_suffix(".out"), record.with_suffix(".status")
    printed = output.read_text(errors="replace") if output.exists() else ""
    exited = status.read_text().strip() if status.exists() else "never"
    if exited != str(command.status):
        fault = f"exited {exited}, not {command.status}:\n{printed}"
        raise PageError(command.line, f"`{command.text}` {fault}")
    if command.output is None or comparable(command.output) == comparable(printed):
        return
    lines = difflib.unified_diff(
        comparable(command.output), comparable(printed), "shown", "printed", lineterm=""
    )
    raise PageError(command.line, f"`{command.text}` printed something else:\n" + "\n".join(lines))


def run(commands: list[Command]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        environment = furnish(scratch)
        (scratch / "script").write_text(script_of(commands, scratch / "records"))
        with subprocess.Popen(
            [*OWN_NETWORK, "bash", scratch / "script"],
            cwd=scratch / "juiz",
            env=environment,
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        ) as shell:
            try:
                shell.wait(SECONDS_FOR_A_PAGE)
            except subprocess.TimeoutExpired:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)
        for index, command in enumerate(commands):
            check(command, scratch / "records" / str(index))


def passes(page: Path) -> bool:
    start = time.monotonic()
    try:
        commands = commands_of(page.read_text())
        if commands:
            run(commands)
            print(f"{page}: {len(commands)} commands, {time.monotonic() - start:.1f} s", flush=True)
    except PageError as error:
        print(f"{page}:{error}\n(tests/docs/markdown.py says how to mark a block)", flush=True)
        return False
    return True


def main() -> int:
    os.chdir(ROOT)
    pages = [Path(name) for name in sys.argv[1:]] or [Path("README.md"), *Path("docs").glob("*.md")]
    with ThreadPoolExecutor(2) as pool:
        return 0 if all(list(pool.map(passes, pages))) else 1


if __name__ == "__main__":
    sys.exit(main())
