// No thread passes the limit alone.
#include <pthread.h>
#include <time.h>

static void* Spin(void* unused) {
  struct timespec used = {0};
  while (used.tv_nsec < 80000000) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i) pthread_create(&threads[i], NULL, Spin, NULL);
  for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
}
