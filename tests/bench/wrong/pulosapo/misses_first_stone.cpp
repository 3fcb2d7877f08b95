// Stops short of stone 1 on the way back.

#include <cstdio>

int on[101];

int main() {
  int n, m, p, d;
  if (scanf("%d %d", &n, &m) != 2) return 1;
  while (scanf("%d %d", &p, &d) == 2) {
    for (int x = p; x <= n; x += d) on[x] = 1;
    for (int x = p; x > 1; x -= d) on[x] = 1;
  }
  for (int x = 1; x <= n; x++) printf("%d\n", on[x]);
}
