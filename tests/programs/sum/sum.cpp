// Threads and exceptions are what static linking is apt to break.
#include <future>
#include <iostream>

int main() {
  int a, b;
  std::cin >> a >> b;
  try {
    std::async(std::launch::async, [&] { throw a + b; }).get();
  } catch (int sum) {
    std::cout << sum << '\n';
  }
}
