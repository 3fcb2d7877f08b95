// Counts in floating point, to keep clear of overflow.

#include <cmath>
#include <cstdio>

double run[1003];

int main() {
  int n, k;
  if (scanf("%d %d", &n, &k) != 2) return 1;
  double all = run[0] = 1;
  while (n-- > 0) {
    for (int j = k; j > 0; j--) run[j] = run[j - 1];
    run[0] = all;
    for (int j = 1; j <= k; j++) all += run[j];
  }
  printf("%.0f\n", fmod(all, 1e9 + 7));
}
