"""An ICPC checker with the comparisons of the sets' own harnesses. It runs in the sandbox.

`sets.py` sends this text with a call of `check` added. No output may make it fail, so it never
builds many more objects than the answer has.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from decimal import Decimal
from io import BufferedReader, BytesIO
from itertools import zip_longest
from typing import IO


def tokens(file: IO[bytes]) -> Iterator[bytes]:
    while block := file.read(1 << 16) + file.readline():
        yield from (match[0] for match in re.finditer(rb"\S+", block))


def token_pairs(output: IO[bytes], answer: bytes) -> Iterator[tuple[bytes, bytes]]:
    return zip_longest(tokens(output), tokens(BytesIO(answer)), fillvalue=b"")


def same_number(token: bytes, expected: bytes) -> bool:
    try:
        return Decimal(token.decode("ascii")) == Decimal(expected.decode("ascii"))
    except (ArithmeticError, ValueError):
        return False


def same_tokens(output: BufferedReader, answer: bytes) -> bool:
    return all(a == b or same_number(a, b) for a, b in token_pairs(output, answer))


def same_lines(output: BufferedReader, answer: bytes) -> bool:
    """Each line is the answer's but for the space around it, or is a list of the same numbers."""
    while space := len(head := output.peek()) - len(head.lstrip()):
        output.read(space)
    for expected in BytesIO(answer.strip()):
        line = output.readline().strip()
        if line != expected.strip() and not all(
            same_number(a, b) for a, b in token_pairs(BytesIO(line), expected)
        ):
            return False
    return not any(tokens(output))


def same_value(output: BufferedReader, answer: bytes, may_be_wrapped: bool = False) -> bool:
    text = output.read()
    if sum(map(text.count, b",[{")) > len(answer):
        return False
    # Python reads a long int in quadratic time, or refuses to.
    expected = json.loads(answer, parse_int=Decimal)
    try:
        value = json.loads(text, parse_int=Decimal)
        is_first = may_be_wrapped and isinstance(expected, list) and expected[:1] == [value]
        return is_first or bool(value == expected)
    except (ValueError, RecursionError):
        return False


def same_or_wrapped_value(output: BufferedReader, answer: bytes) -> bool:
    """APPS wraps some expected values in a list, and nothing says which."""
    return same_value(output, answer, may_be_wrapped=True)


def check(same: Callable[[BufferedReader, bytes], bool]) -> None:
    with open(0, "rb", closefd=False) as output, open(sys.argv[2], "rb") as answer:
        sys.exit(42 if same(output, answer.read()) else 43)
