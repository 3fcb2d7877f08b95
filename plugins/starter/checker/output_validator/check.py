"""Accepts any stretch whose sum is that of the jury's stretch."""

from __future__ import annotations

import re
import sys
from pathlib import Path

ACCEPTED = 42
WRONG_ANSWER = 43


def sum_of(values: list[int], output: bytes) -> int | None:
    # An output may hold any bytes, so check its form before converting it.
    match = re.fullmatch(rb"\s*(\d{1,9})\s+(\d{1,9})\s*", output)
    if match is None or not 1 <= int(match[1]) <= int(match[2]) <= len(values):
        return None
    return sum(values[int(match[1]) - 1 : int(match[2])])


def main() -> int:
    input_file, answer_file, feedback = map(Path, sys.argv[1:4])
    values = [int(word) for word in input_file.read_text().split()[1:]]
    best = sum_of(values, answer_file.read_bytes())
    found = sum_of(values, sys.stdin.buffer.read())
    # Any status but 42 and 43 is a judge error.
    if best is None or (found is not None and found > best):
        sys.exit("the jury's answer is not a best stretch")
    if found == best:
        return ACCEPTED
    fault = "the output is not a stretch" if found is None else f"the sum is {found}, not {best}"
    (feedback / "judgemessage.txt").write_text(fault)
    return WRONG_ANSWER


if __name__ == "__main__":
    sys.exit(main())
