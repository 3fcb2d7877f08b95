// Does not reset its count between one column and the next.

#include <cstdio>

int g[17][17], across[17][17], falling[17][17], rising[17][17];

int main() {
  int won = 0;
  for (int i = 1; i <= 15; i++) {
    for (int j = 1; j <= 15; j++) {
      if (scanf("%d", &g[i][j]) != 1) return 1;
      const int v = g[i][j];
      across[i][j] = g[i][j - 1] == v ? across[i][j - 1] + 1 : 1;
      falling[i][j] = g[i - 1][j - 1] == v ? falling[i - 1][j - 1] + 1 : 1;
      rising[i][j] = g[i - 1][j + 1] == v ? rising[i - 1][j + 1] + 1 : 1;
      if (v != 0 && (across[i][j] == 5 || falling[i][j] == 5 || rising[i][j] == 5)) won = v;
    }
  }
  int last = 0, count = 0;
  for (int j = 1; j <= 15; j++) {
    for (int i = 1; i <= 15; i++) {
      count = g[i][j] == last ? count + 1 : 1;
      last = g[i][j];
      if (count == 5 && last != 0) won = last;
    }
  }
  printf("%d\n", won);
}
