// Copies the start of its input to its output.

#include <unistd.h>

int main() {
  char buffer[64];
  const ssize_t size = read(0, buffer, sizeof buffer);
  return size < 0 || write(1, buffer, size) != size;
}
