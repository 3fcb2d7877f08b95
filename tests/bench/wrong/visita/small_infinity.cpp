// Takes 100,000 for farther than any city.

#include <cstdio>

int head[10001], next[20002], target[20002], cost[20002], dist[10001], queue[10001];

int main() {
  int n, from, to;
  if (scanf("%d %d %d", &n, &from, &to) != 3) return 1;
  for (int e = 2; e < 2 * n; e += 2) {
    if (scanf("%d %d %d", &target[e], &target[e + 1], &cost[e]) != 3) return 1;
    cost[e + 1] = cost[e];
    for (int side = e; side < e + 2; side++) {
      next[side] = head[target[side ^ 1]];
      head[target[side ^ 1]] = side;
    }
  }
  for (int& d : dist) d = 100000;
  dist[queue[0] = from] = 0;
  for (int i = 0, end = 1; i < end; i++) {
    for (int e = head[queue[i]]; e != 0; e = next[e]) {
      if (dist[queue[i]] + cost[e] >= dist[target[e]]) continue;
      dist[target[e]] = dist[queue[i]] + cost[e];
      queue[end++] = target[e];
    }
  }
  printf("%d\n", dist[to]);
}
