// No process passes the limit alone.
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

int main(void) {
  for (int i = 0; i < 4; ++i) {
    if (fork() != 0) continue;
    while (clock() < 0.08 * CLOCKS_PER_SEC) continue;
    return 0;
  }
  while (wait(NULL) > 0) continue;
}
