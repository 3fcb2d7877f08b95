"""Answers a solution's guesses at the number in the input."""

from __future__ import annotations

import re
import sys
from pathlib import Path

ACCEPTED = 42
WRONG_ANSWER = 43
MAX_GUESSES = 10


def find_fault(secret: int) -> str | None:
    for turn in range(1, MAX_GUESSES + 1):
        # The line is empty if the solution has ended.
        line = sys.stdin.buffer.readline(100)
        if not re.fullmatch(rb"\s*\d{1,4}\s*", line):
            return f"guess {turn} is missing, or is not a number"
        guess = int(line)
        if guess == secret:
            print("correct", flush=True)
            return None
        print("higher" if secret > guess else "lower", flush=True)
    return f"{MAX_GUESSES} guesses did not find {secret}"


def main() -> int:
    input_file, _answer_file, feedback = map(Path, sys.argv[1:4])
    fault = find_fault(int(input_file.read_text()))
    if fault is None:
        return ACCEPTED
    (feedback / "judgemessage.txt").write_text(fault)
    return WRONG_ANSWER


if __name__ == "__main__":
    sys.exit(main())
