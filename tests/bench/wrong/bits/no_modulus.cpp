// Takes the remainder only at the end.

#include <cstdint>
#include <cstdio>

uint64_t ways[1002];

int main() {
  int n, k;
  if (scanf("%d %d", &n, &k) != 2) return 1;
  ways[0] = 1;
  for (int i = 1; i <= n + 1; i++) {
    for (int j = 1; j <= k && j <= i; j++) ways[i] += ways[i - j];
  }
  printf("%d\n", static_cast<int>(ways[n + 1] % 1000000007));
}
