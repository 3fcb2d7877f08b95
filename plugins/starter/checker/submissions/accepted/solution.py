# The best stretch that ends at a number either extends the one before it, or starts there.
input()
stretches = []
ending, first = 0, 1
for last, value in enumerate(map(int, input().split()), 1):
    if ending < 0:
        ending, first = 0, last
    ending += value
    stretches.append((ending, first, last))
print(*max(stretches)[1:])
