static volatile char first[100000][100000], second[100000][100000];

int main(void) { return first[0][0] + second[0][0]; }
