// Looks at every player after every roll, to see whether one has won.

#include <cstdio>

int square[1000000], leads[106];

bool SomeoneWon(int players) {
  for (int p = 0; p < players; ++p)
    if (square[p] == 100) return true;
  return false;
}

int main() {
  int games, players, jumps, rolls, from, roll;
  if (scanf("%d", &games) != 1) return 1;
  while (games-- > 0 && scanf("%d%d%d", &players, &jumps, &rolls) == 3) {
    for (int s = 0; s < 106; ++s) leads[s] = s < 100 ? s : 100;
    while (jumps-- > 0)
      if (scanf("%d", &from) != 1 || scanf("%d", &leads[from]) != 1) return 1;
    for (int p = 0; p < players; ++p) square[p] = 1;
    for (int r = 0; r < rolls && scanf("%d", &roll) == 1; ++r) {
      if (!SomeoneWon(players)) square[r % players] = leads[square[r % players] + roll];
    }
    for (int p = 0; p < players; ++p) printf("Position of player %d is %d.\n", p + 1, square[p]);
  }
}
