# Keeps one frog for each starting stone.

n, m = map(int, input().split())
jumps = {}
for _ in range(m):
    start, jump = map(int, input().split())
    jumps[start] = jump
for stone in range(1, n + 1):
    print(int(any((stone - p) % d == 0 for p, d in jumps.items())))
