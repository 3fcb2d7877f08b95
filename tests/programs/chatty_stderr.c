// Debugging output that was left in. It fails if its input is not empty.
#include <stdio.h>

int main(void) {
  for (int i = 0; i < 2000; ++i) fprintf(stderr, "%5000d\n", i);
  fputs("last words\n", stderr);
  puts("done");
  return getchar() != EOF;
}
