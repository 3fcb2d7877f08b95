// Keeps distances in 16 bits.

#include <cstdint>
#include <cstdio>

int p[10000], q[10000], d[10000];
uint16_t far[10001];
bool seen[10001];

int main() {
  int n, start, goal;
  if (scanf("%d %d %d", &n, &start, &goal) != 3) return 1;
  for (int i = 1; i < n; i++)
    if (scanf("%d %d %d", p + i, q + i, d + i) != 3) return 1;
  seen[start] = true;
  while (!seen[goal]) {
    for (int i = 1; i < n; i++) {
      if (seen[p[i]] == seen[q[i]]) continue;
      const int known = seen[p[i]] ? p[i] : q[i], fresh = p[i] + q[i] - known;
      far[fresh] = far[known] + d[i];
      seen[fresh] = true;
    }
  }
  printf("%d\n", far[goal]);
}
