// Subtracts without adding the modulus back.

#include <cstdio>

long long f[1005];

int main() {
  int n, k;
  if (scanf("%d%d", &n, &k) != 2) return 1;
  f[0] = f[1] = 1;
  for (int i = 2; i <= n + 1; i++) f[i] = (2 * f[i - 1] - (i > k ? f[i - k - 1] : 0)) % 1000000007;
  printf("%lld\n", f[n + 1]);
}
