# Forbids K ones in a row, as Bits does.

length, longest = map(int, input().split())
counts = [1]
for _ in range(length + 1):
    counts.append(sum(counts[-longest:]) % 1_000_000_007)
print(counts[-1])
