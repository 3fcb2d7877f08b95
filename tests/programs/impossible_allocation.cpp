#include <vector>

int main(int count, char**) { return std::vector<char>((1L << 50) * count).back(); }
