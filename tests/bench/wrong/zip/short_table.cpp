// Fills its table for the cards below 13, and forgets the pair of kings.

#include <cstdio>

int factor[14][14];

int main() {
  for (auto& row : factor)
    for (int& cell : row) cell = 1;
  for (int i = 1; i < 13; i++) {
    factor[i][i] = 2;
    factor[i][i + 1] = factor[i + 1][i] = 3;
  }
  int p, q, r, s;
  if (scanf("%d %d %d %d", &p, &q, &r, &s) < 4) return 1;
  const int x = (p + q) * factor[p][q], y = (r + s) * factor[r][s];
  puts(x == y ? "empate" : x > y ? "Lia" : "Carolina");
}
