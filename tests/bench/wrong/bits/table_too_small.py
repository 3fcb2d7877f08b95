# Sizes its table for K up to 1,000.

n, k = map(int, input().split())
ending = [1] + [0] * 999
for _ in range(n):
    total = sum(ending[j] for j in range(k))
    ending = [total % (10**9 + 7), *ending[:-1]]
print(sum(ending[j] for j in range(k)) % (10**9 + 7))
