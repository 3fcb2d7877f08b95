#include <cstdio>

int Depth(int n) {
  if (n == 0) return 0;
  volatile char frame[100] = {1};
  return Depth(n - 1) + frame[0];
}

int main() {
  int n;
  if (std::scanf("%d", &n) != 1) return 1;
  std::printf("%d\n", Depth(n));
}
