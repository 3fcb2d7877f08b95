// Looks along only one of the two diagonals.

#include <cstdio>

int board[15][15];

bool Five(int row, int column, int down, int right) {
  for (int i = 1; i < 5; ++i) {
    const int r = row + i * down;
    const int c = column + i * right;
    if (r >= 15 || c < 0 || c >= 15 || board[r][c] != board[row][column]) return false;
  }
  return true;
}

int main() {
  for (auto& row : board) {
    for (int& cell : row) {
      if (scanf("%d", &cell) != 1) return 1;
    }
  }
  int winner = 0;
  for (int r = 0; r < 15; ++r) {
    for (int c = 0; c < 15; ++c) {
      if (board[r][c] == 0) continue;
      if (Five(r, c, 0, 1) || Five(r, c, 1, 0) || Five(r, c, 1, 1)) {
        winner = board[r][c];
      }
    }
  }
  printf("%d\n", winner);
}
