#include <time.h>

int main(void) {
  while (clock() < 0.3 * CLOCKS_PER_SEC) continue;
}
