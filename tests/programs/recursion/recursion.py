import sys


def depth(n):
    return 0 if n == 0 else depth(n - 1) + 1


sys.setrecursionlimit(2 * 10**6)
print(depth(int(input())))
