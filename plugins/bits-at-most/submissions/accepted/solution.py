n, k = map(int, input().split())
# ending[j]: the good strings so far that end in exactly j ones.
ending = [1] + [0] * k
for _ in range(n):
    ending = [sum(ending) % 1_000_000_007, *ending[:-1]]
print(sum(ending) % 1_000_000_007)
