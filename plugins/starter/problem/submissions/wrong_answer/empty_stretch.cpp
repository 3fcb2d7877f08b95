// Lets a stretch be empty, so it never prints a negative sum.

#include <algorithm>
#include <cstdint>
#include <cstdio>

int main() {
  int n;
  if (scanf("%d", &n) != 1) return 1;
  int64_t ending = 0;
  int64_t best = 0;
  for (int value; n-- > 0 && scanf("%d", &value) == 1;) {
    ending = std::max<int64_t>(ending + value, 0);
    best = std::max(best, ending);
  }
  printf("%lld\n", static_cast<long long>(best));
}
