// Takes each road to run only the way that it is listed.

#include <cstdio>
#include <utility>
#include <vector>

std::vector<std::pair<int, int>> roads[10001];
int distance[10001];

void Visit(int city, int previous) {
  for (const auto& road : roads[city]) {
    if (road.first == previous) continue;
    distance[road.first] = distance[city] + road.second;
    Visit(road.first, city);
  }
}

int main() {
  int n, a, b;
  if (scanf("%d %d %d", &n, &a, &b) != 3) return 1;
  for (int i = 1; i < n; ++i) {
    int p, q, d;
    if (scanf("%d %d %d", &p, &q, &d) != 3) return 1;
    roads[p].emplace_back(q, d);
  }
  Visit(a, 0);
  printf("%d\n", distance[b]);
}
