n, m = map(int, input().split())
frogs = [tuple(map(int, input().split())) for _ in range(m)]
for stone in range(1, n + 1):
    print(int(any((stone - start) % jump == 0 for start, jump in frogs)))
