// Adds up a whole window in 32 bits before it takes the remainder.

#include <cstdio>

unsigned good[1003] = {1};

int main() {
  int bits, most;
  if (scanf("%d %d", &bits, &most) != 2) return 1;
  for (int end = 1; end <= bits + 1; ++end) {
    unsigned sum = 0;
    for (int ones = 0; ones <= most && ones < end; ++ones) sum += good[end - ones - 1];
    good[end] = sum % 1000000007;
  }
  printf("%u\n", good[bits + 1]);
}
