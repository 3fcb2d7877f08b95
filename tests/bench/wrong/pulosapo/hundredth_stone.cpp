// Sweeps the stones below 100.

#include <cstdio>

int reached[128];

int main() {
  int count, frogs;
  if (scanf("%d %d", &count, &frogs) != 2) return 1;
  while (frogs-- > 0) {
    int home, hop;
    if (scanf("%d %d", &home, &hop) != 2) return 1;
    reached[home] = 1;
    for (int at = home % hop; at < 100; at += hop) reached[at] = 1;
  }
  for (int at = 1; at <= count; at++) printf("%d\n", reached[at]);
}
