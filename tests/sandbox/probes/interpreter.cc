// The least that a started interpreter can be. Its argument is the fork library, and each of its
// forks executes the run's command.

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <vector>

int main(int /*argc*/, char** argv) {
  void* library = dlopen(argv[1], RTLD_NOW);
  if (library == nullptr) return 1;
  static char text[(128 << 10) + 1];
  const long size = reinterpret_cast<long (*)(char*, size_t)>(dlsym(library, "juiz_fork_runs"))(
      text, sizeof text - 1);
  std::vector<char*> words;
  for (char* word = text + std::strlen(text) + 1; word < text + size; word += std::strlen(word) + 1)
    words.push_back(word);
  const long count = std::strtol(text, nullptr, 10);
  words.insert(words.begin() + count, nullptr);
  words.push_back(nullptr);
  return execve(words[0], words.data(), &words[count + 1]);
}
