// Keeps the stones as the bits of one 64-bit word.

#include <cstdint>
#include <cstdio>

int main() {
  int n, m;
  if (scanf("%d%d", &n, &m) != 2) return 1;
  uint64_t mask = 0;
  for (int i = 0; i < m; i++) {
    int position, distance;
    if (scanf("%d%d", &position, &distance) != 2) return 1;
    for (int s = (position - 1) % distance; s < n; s += distance) mask |= uint64_t{1} << s;
  }
  for (int s = 0; s < n; s++) printf("%d\n", static_cast<int>(mask >> s & 1));
}
