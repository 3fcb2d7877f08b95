// Takes 13 and 1 for neighbours.

#include <cstdio>

int Score(int a, int b) {
  if (a % 13 + 1 == b || b % 13 + 1 == a) return 3 * (a + b);
  return a == b ? 4 * a : a + b;
}

int main() {
  int card[4];
  for (int& value : card)
    if (scanf("%d", &value) != 1) return 1;
  const int lead = Score(card[0], card[1]) - Score(card[2], card[3]);
  puts(lead > 0 ? "Lia" : lead < 0 ? "Carolina" : "empate");
}
