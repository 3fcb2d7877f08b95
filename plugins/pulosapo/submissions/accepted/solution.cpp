#include <cstdio>

int reached[101];

int main() {
  int n, m;
  if (scanf("%d %d", &n, &m) != 2) return 1;
  for (int i = 0; i < m; ++i) {
    int p, d;
    if (scanf("%d %d", &p, &d) != 2) return 1;
    for (int stone = p; stone <= n; stone += d) reached[stone] = 1;
    for (int stone = p; stone >= 1; stone -= d) reached[stone] = 1;
  }
  for (int stone = 1; stone <= n; ++stone) printf("%d\n", reached[stone]);
}
