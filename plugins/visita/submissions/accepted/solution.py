n, a, b = map(int, input().split())
roads: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    p, q, d = map(int, input().split())
    roads[p].append((q, d))
    roads[q].append((p, d))

distance = {a: 0}
stack = [a]
while stack:
    here = stack.pop()
    for city, length in roads[here]:
        if city not in distance:
            distance[city] = distance[here] + length
            stack.append(city)
print(distance[b])
