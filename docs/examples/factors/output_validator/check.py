"""Accepts any two integers above 1 whose product is the number in the input."""

from __future__ import annotations

import re
import sys
from pathlib import Path

ACCEPTED = 42
WRONG_ANSWER = 43


def find_fault(number: int, output: bytes) -> str | None:
    # The output may hold any bytes, so check its form before converting it.
    match = re.fullmatch(rb"\s*(\d{1,10})\s+(\d{1,10})\s*", output)
    if match is None:
        return "the output is not two positive integers"
    first, second = int(match[1]), int(match[2])
    if min(first, second) < 2:
        return "a factor is less than 2"
    if first * second != number:
        return f"the product is {first * second}, not {number}"
    return None


def main() -> int:
    input_file, _answer_file, feedback = map(Path, sys.argv[1:4])
    fault = find_fault(int(input_file.read_text()), sys.stdin.buffer.read())
    if fault is None:
        return ACCEPTED
    (feedback / "judgemessage.txt").write_text(fault)
    return WRONG_ANSWER


if __name__ == "__main__":
    sys.exit(main())
