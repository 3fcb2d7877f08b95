// A probe does the one thing that its first argument names. It exits with 0 if that worked, and
// otherwise with errno.

#ifndef JUIZ_TESTS_SANDBOX_PROBES_PROBE_H_
#define JUIZ_TESTS_SANDBOX_PROBES_PROBE_H_

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <initializer_list>
#include <string_view>

namespace juiz {

struct Arguments {
  const char* Text(int index) const { return values[index]; }
  long Number(int index) const { return std::atol(values[index]); }

  char** values;
};

struct Action {
  std::string_view name;
  // Negative on failure, like a system call.
  long (*run)(Arguments);
};

inline int RunProbe(char** argv, std::initializer_list<Action> actions) {
  // Should the sandbox fail to stop it, a probe still ends.
  alarm(120);
  for (const Action& action : actions) {
    if (action.name == argv[1]) return action.run({argv + 2}) < 0 ? errno : 0;
  }
  return 255;
}

}  // namespace juiz

#endif  // JUIZ_TESTS_SANDBOX_PROBES_PROBE_H_
