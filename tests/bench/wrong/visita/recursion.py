# Recurses past Python's limit on a long road.

n, a, b = map(int, input().split())
roads: list[list[tuple[int, int]]] = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    p, q, d = map(int, input().split())
    roads[p].append((q, d))
    roads[q].append((p, d))


def visit(city: int, parent: int, distance: int) -> None:
    if city == b:
        print(distance)
    for other, length in roads[city]:
        if other != parent:
            visit(other, city, distance + length)


visit(a, 0, 0)
