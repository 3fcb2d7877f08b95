// Has a static array of 800 MB, and fills it if given an argument.

#include <cstddef>

volatile char array[800'000'000];

int main(int argc, char** /*argv*/) {
  const size_t size = argc > 1 ? sizeof array : 1;
  for (size_t i = 0; i < size; i += 4096) array[i] = 1;
}
