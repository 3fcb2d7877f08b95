// Has room for a tenth of the players.

#include <cstdio>

int pos[100005];

int main() {
  int n, s, d;
  if (scanf("%*d") < 0) return 1;
  while (scanf("%d %d %d", &n, &s, &d) == 3) {
    int to[110] = {}, u, v, turn = 0;
    while (s-- > 0 && scanf("%d %d", &u, &v) == 2) to[u] = v;
    for (int j = 0; j < n; j++) pos[j] = 1;
    while (d-- > 0 && scanf("%d", &v) == 1) {
      if (pos[turn] == 100) continue;
      u = pos[turn] + v < 100 ? pos[turn] + v : 100;
      pos[turn] = to[u] != 0 ? to[u] : u;
      if (pos[turn] != 100) turn = (turn + 1) % n;
    }
    for (int j = 0; j < n; j++) printf("Position of player %d is %d.\n", j + 1, pos[j]);
  }
}
