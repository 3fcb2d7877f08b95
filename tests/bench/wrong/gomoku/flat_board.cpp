// Keeps the board in one array, so a line runs on into the next row.

#include <cstdio>

int cell[300];

int main() {
  for (int i = 0; i < 225; i++)
    if (scanf("%d", &cell[i]) != 1) return 1;
  const int steps[] = {1, 14, 15, 16};
  int answer = 0;
  for (int i = 0; i < 225; i++) {
    for (const int step : steps) {
      int length = 1;
      while (length < 5 && cell[i + length * step] == cell[i]) length++;
      if (length == 5 && cell[i] != 0) answer = cell[i];
    }
  }
  printf("%d\n", answer);
}
