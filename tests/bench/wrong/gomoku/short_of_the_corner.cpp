// Starts the rising diagonal one column too late.

#include <cstdio>

int b[15][15];

bool Five(int r, int c, int dr, int dc) {
  for (int k = 1; k < 5; k++)
    if (b[r + k * dr][c + k * dc] != b[r][c]) return false;
  return true;
}

int main() {
  for (auto& row : b)
    for (int& cell : row)
      if (scanf("%d", &cell) != 1) return 1;
  int winner = 0;
  for (int r = 0; r < 15; r++) {
    for (int c = 0; c < 15; c++) {
      if (b[r][c] == 0) continue;
      if ((c < 11 && Five(r, c, 0, 1)) || (r < 11 && Five(r, c, 1, 0)) ||
          (r < 11 && c < 11 && Five(r, c, 1, 1)) || (r < 11 && c > 4 && Five(r, c, 1, -1)))
        winner = b[r][c];
    }
  }
  printf("%d\n", winner);
}
