// The best stretch that ends at a number either extends the one before it, or starts there.

#include <algorithm>
#include <cstdint>
#include <cstdio>

int main() {
  int n;
  if (scanf("%d", &n) != 1) return 1;
  int64_t ending = 0;
  int64_t best = INT64_MIN;
  for (int value; n-- > 0 && scanf("%d", &value) == 1;) {
    ending = std::max<int64_t>(ending, 0) + value;
    best = std::max(best, ending);
  }
  printf("%lld\n", static_cast<long long>(best));
}
