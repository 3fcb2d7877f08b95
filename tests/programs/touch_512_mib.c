#include <stdlib.h>

int main(void) {
  volatile char* bytes = malloc(512 << 20);
  for (int i = 0; i < 512 << 20; i += 4096) bytes[i] = 1;
}
