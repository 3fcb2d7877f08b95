"""Answers a solution's questions about the number in the input."""

from __future__ import annotations

import re
import sys
from pathlib import Path

ACCEPTED = 42
WRONG_ANSWER = 43
MAX_QUESTIONS = 10


def find_fault(hidden: int) -> str | None:
    for asked in range(MAX_QUESTIONS + 1):
        # A line may hold any bytes, and it is empty if the solution has ended.
        match = re.fullmatch(rb"\s*([?!])\s+(\d{1,9})\s*", sys.stdin.buffer.readline(100))
        if match is None:
            return f"line {asked + 1} is neither a question nor an answer"
        number = int(match[2])
        if match[1] == b"!":
            return None if number == hidden else f"the number is {hidden}, not {number}"
        if asked < MAX_QUESTIONS:
            print("yes" if hidden <= number else "no", flush=True)
    return f"there are more than {MAX_QUESTIONS} questions"


def main() -> int:
    input_file, _answer_file, feedback = map(Path, sys.argv[1:4])
    fault = find_fault(int(input_file.read_text()))
    if fault is None:
        return ACCEPTED
    (feedback / "judgemessage.txt").write_text(fault)
    return WRONG_ANSWER


if __name__ == "__main__":
    sys.exit(main())
