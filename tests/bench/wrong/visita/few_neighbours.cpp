// Leaves room for 100 roads at each city.

#include <cstdio>

struct City {
  int degree;
  int neighbour[100];
  int length[100];
} city[10005];

int Search(int here, int parent, int goal) {
  if (here == goal) return 0;
  for (int i = 0; i < city[here].degree; i++) {
    if (city[here].neighbour[i] == parent) continue;
    const int rest = Search(city[here].neighbour[i], here, goal);
    if (rest >= 0) return rest + city[here].length[i];
  }
  return -1;
}

void Link(City& one, int other, int length) {
  one.neighbour[one.degree] = other;
  one.length[one.degree++] = length;
}

int main() {
  int n, a, b;
  if (scanf("%d%d%d", &n, &a, &b) != 3) return 1;
  for (int p, q, d; scanf("%d%d%d", &p, &q, &d) == 3;) {
    Link(city[p], q, d);
    Link(city[q], p, d);
  }
  printf("%d\n", Search(a, 0, b));
}
