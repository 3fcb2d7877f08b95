/* One frame that is far larger than the stack may grow. */
int main(void) {
  volatile char array[900000000];
  for (int i = 0; i < 900000000; i += 4096) array[i] = 1;
  return array[0] - 1;
}
