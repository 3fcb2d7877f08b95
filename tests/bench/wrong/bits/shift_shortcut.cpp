// Answers with a shift when no run can be too long.

#include <cstdio>

const int kMod = 1000000007;
int dp[1001][1002];

int main() {
  int n, k;
  if (scanf("%d %d", &n, &k) != 2) return 1;
  if (k > n) {
    printf("%lld\n", (1LL << n) % kMod);
    return 0;
  }
  for (int j = 0; j < k; j++) dp[0][j] = 1;
  for (int i = 1; i <= n; i++) {
    for (int j = 0; j < k; j++) dp[i][j] = (dp[i - 1][0] + dp[i - 1][j + 1]) % kMod;
  }
  printf("%d\n", dp[n][0]);
}
