#include <stdio.h>

int main(void) {
  fputs("\xff\x1b[2J", stdout);
  fputs("\xff\x1b[2J", stderr);
  return 3;
}
