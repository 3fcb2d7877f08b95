// Lets the others play on after someone has won.

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
  int games;
  if (scanf("%d", &games) != 1) return 1;
  while (games-- > 0) {
    int players, jumps, rolls;
    if (scanf("%d %d %d", &players, &jumps, &rolls) != 3) return 1;
    int board[101];
    std::iota(board, board + 101, 0);
    for (int i = 0; i < jumps; ++i) {
      int from, to;
      if (scanf("%d %d", &from, &to) != 2) return 1;
      board[from] = to;
    }
    std::vector<int> positions(players, 1);
    for (int i = 0; i < rolls; ++i) {
      int roll;
      if (scanf("%d", &roll) != 1) return 1;
      int& position = positions[i % players];
      position = board[std::min(position + roll, 100)];
    }
    for (int i = 0; i < players; ++i) printf("Position of player %d is %d.\n", i + 1, positions[i]);
  }
}
