// Leaves the modulus out of the last sum.

#include <cstdio>

constexpr int kModulus = 1000000007;

// ways[i][j]: the good strings of i bits that end in exactly j ones.
int ways[1001][1002];

int main() {
  int n, k;
  if (scanf("%d %d", &n, &k) != 2) return 1;
  ways[0][0] = 1;
  for (int i = 1; i <= n; ++i) {
    for (int j = 0; j <= k; ++j) {
      ways[i][0] = (ways[i][0] + ways[i - 1][j]) % kModulus;
      if (j > 0) ways[i][j] = ways[i - 1][j - 1];
    }
  }
  long long count = 0;
  for (int j = 0; j <= k; ++j) count += ways[n][j];
  printf("%lld\n", count);
}
