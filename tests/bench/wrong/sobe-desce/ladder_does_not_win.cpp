// Looks for a winner before it follows a ladder.

#include <cstdio>

int place[1000001];

int Read() {
  int value = 0;
  return scanf("%d", &value) == 1 ? value : 0;
}

int main() {
  for (int cases = Read(); cases > 0; cases--) {
    const int people = Read(), links = Read(), throws = Read();
    int shift[101] = {};
    for (int k = 0; k < links; k++) {
      const int mouth = Read();
      shift[mouth] = Read() - mouth;
    }
    for (int k = 1; k <= people; k++) place[k] = 1;
    bool playing = true;
    for (int k = 0; k < throws; k++) {
      const int value = Read(), who = k % people + 1;
      if (!playing) continue;
      place[who] += value;
      if (place[who] >= 100) {
        place[who] = 100;
        playing = false;
      }
      place[who] += shift[place[who]];
    }
    for (int k = 1; k <= people; k++) printf("Position of player %d is %d.\n", k, place[k]);
  }
}
