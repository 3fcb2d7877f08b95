volatile int cells[200000000];

int main(void) {
  for (int i = 0; i < 200000000; ++i) cells[i] = i;
}
