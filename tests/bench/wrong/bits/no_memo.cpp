// Recurses with no table.

#include <cstdio>

int k;

int Count(int left, int run) {
  if (run == k) return 0;
  if (left == 0) return 1;
  return (Count(left - 1, 0) + Count(left - 1, run + 1)) % 1000000007;
}

int main() {
  int n;
  if (scanf("%d %d", &n, &k) != 2) return 1;
  printf("%d\n", Count(n, 0));
}
