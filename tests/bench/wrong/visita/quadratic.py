# Looks through every road at every city.

n, source, goal = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(n - 1)]
distance = {source: 0}
stack = [source]
while stack:
    here = stack.pop()
    for u, v, w in edges:
        if here in (u, v) and u + v - here not in distance:
            distance[u + v - here] = distance[here] + w
            stack.append(u + v - here)
print(distance[goal])
