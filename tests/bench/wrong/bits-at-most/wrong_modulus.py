# Has a zero too few in its modulus.

n, k = map(int, input().split())
runs = [1]
for _ in range(n):
    runs = [sum(runs), *runs[:k]]
print(sum(runs) % 100000007)
