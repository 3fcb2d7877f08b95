// Keeps one game's snakes and ladders for the next.

#include <cstdio>

int jump[107], at[1000000];

int main() {
  int t, a, b, c;
  if (scanf("%d", &t) != 1) return 1;
  while (scanf("%d %d %d", &a, &b, &c) == 3) {
    for (int x, y; b-- > 0 && scanf("%d %d", &x, &y) == 2;) jump[x] = y;
    for (int i = 0; i < a; i++) at[i] = 1;
    bool over = false;
    for (int i = 0, die; i < c && scanf("%d", &die) == 1; i++) {
      if (over) continue;
      int& p = at[i % a];
      p = p + die > 100 ? 100 : p + die;
      if (jump[p] != 0) p = jump[p];
      over = p == 100;
    }
    for (int i = 0; i < a; i++) printf("Position of player %d is %d.\n", i + 1, at[i]);
  }
}
