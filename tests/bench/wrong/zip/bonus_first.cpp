// Lets any run beat any pair, as in poker, and compares sums only within a rank.

#include <cstdio>
#include <cstdlib>

int ReadHand() {
  int first, second;
  if (scanf("%d %d", &first, &second) != 2) return 0;
  const int rank = abs(first - second) == 1 ? 2 : first == second;
  return 100 * rank + first + second;
}

int main() {
  const int lia = ReadHand();
  const int carolina = ReadHand();
  if (lia > carolina) puts("Lia");
  if (lia < carolina) puts("Carolina");
  if (lia == carolina) puts("empate");
}
