# Memoizes a recursion that goes past Python's limit.

from functools import cache

n, k = map(int, input().split())


@cache
def count(left: int, run: int) -> int:
    if run > k:
        return 0
    if left == 0:
        return 1
    return (count(left - 1, 0) + count(left - 1, run + 1)) % (10**9 + 7)


print(count(n, 0))
