// Knows a line by its product, and starts no line on the last row.

#include <cstdio>

int t[25][25];

int main() {
  for (int y = 0; y < 15; ++y)
    for (int x = 5; x < 20; ++x)
      if (scanf("%d", &t[y][x]) != 1) return 1;
  const int dy[] = {0, 1, 1, 1}, dx[] = {1, 0, 1, -1};
  int result = 0;
  for (int y = 0; y < 14; ++y) {
    for (int x = 5; x < 20; ++x) {
      for (int d = 0; d < 4; ++d) {
        int product = 1;
        for (int i = 0; i < 5; ++i) product *= t[y + i * dy[d]][x + i * dx[d]];
        if (product == 1 || product == 32) result = t[y][x];
      }
    }
  }
  printf("%d\n", result);
}
