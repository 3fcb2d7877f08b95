// A published editorial's reading: only an ascending pair is tripled.

#include <cstdio>

int Score(int a, int b) {
  if (a == b) return 2 * (a + b);
  if (a + 1 == b) return 3 * (a + b);
  return a + b;
}

int main() {
  int a, b, c, d;
  if (scanf("%d %d %d %d", &a, &b, &c, &d) != 4) return 1;
  const int lia = Score(a, b);
  const int carolina = Score(c, d);
  printf("%s\n", lia > carolina ? "Lia" : lia < carolina ? "Carolina" : "empate");
}
