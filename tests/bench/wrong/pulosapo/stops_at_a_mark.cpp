// Ends a walk at a stone that another frog has marked.

#include <cstdio>

int stones;
bool visited[105];

void Jump(int stone, int step) {
  if (stone < 1 || stone > stones || visited[stone]) return;
  visited[stone] = true;
  Jump(stone + step, step);
}

int main() {
  int frogs;
  if (scanf("%d %d", &stones, &frogs) != 2) return 1;
  for (int start, step; frogs-- > 0 && scanf("%d %d", &start, &step) == 2;) {
    visited[start] = true;
    Jump(start + step, step);
    Jump(start - step, -step);
  }
  for (int i = 1; i <= stones; ++i) puts(visited[i] ? "1" : "0");
}
