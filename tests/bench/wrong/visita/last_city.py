# Has room for 10,000 cities, but counts them from 1.

n, first, last = map(int, input().split())
near: list[dict[int, int]] = [{} for _ in range(10000)]
for _ in range(n - 1):
    x, y, length = map(int, input().split())
    near[x][y] = near[y][x] = length
todo = [(first, 0, 0)]
for city, before, total in todo:
    if city == last:
        print(total)
    todo += [(other, city, total + step) for other, step in near[city].items() if other != before]
