// The definition of a language. docs/adding-languages.md describes each key.

#ifndef JUIZ_SERVICES_LANGUAGE_LANGUAGE_H_
#define JUIZ_SERVICES_LANGUAGE_LANGUAGE_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "services/base/limits.h"

namespace juiz {

// A command's arguments, or an environment's NAME=value pairs.
using Words = std::vector<std::string>;

// Whether `name` matches any of the shell's `patterns`, which may have forms such as @(a|b).
bool MatchesAny(const Words& patterns, const std::string& name);

// What a language gets on top of a problem's limits.
struct Allowances {
  double time_factor = 1;
  absl::Duration extra_time;
  int64_t extra_memory_bytes = 0;

  Limits AddTo(Limits limits) const {
    limits.time = limits.time * time_factor + extra_time;
    limits.memory_bytes += extra_memory_bytes;
    return limits;
  }
};

// Files that are built once for a toolchain, and that compiles can read but not change.
struct Preparation {
  // Copied into the command's working folder.
  std::vector<std::filesystem::path> files;
  Words command;
  // The files and folders that the command leaves.
  Words keep;
  // If set, the result is optional, and is built only for sources that hold this text.
  std::string only_for;
  // Patterns for the flags that the command does not get.
  Words drop;
};

// What another platform, such as Judge0 or Polygon, calls a language.
struct PlatformNames {
  Words ids;
  // An API that imitates the platform shows these, or its own defaults where they are empty.
  std::string name;
  std::string file;
  // Whether the platform runs the source without compiling it.
  bool interpreted = false;
};

// How another judge, or a kind of file, departs from a language's usual commands.
struct Dialect {
  // `words`, less those that it drops.
  Words Kept(Words words) const;

  // Patterns for the flags, and for the words of the run command, that are left out.
  Words drop;
  Words flags;
  // They follow the first word of the run command.
  Words run_flags;
  // Whether a run may end well although one of its threads died.
  bool ignores_dead_threads = false;
};

// How a language runs a test that is not an input on standard input. docs/adding-languages.md says
// what a harness reads and writes.
struct Harness {
  // What {harness} stands for in the run command.
  Words words;
  // If set, each test is a source of this name, and is compiled as the program's main file.
  std::string test_file;
  // A test with which any program compiles.
  std::string empty_test;
};

// The rank of an operator's language. A built-in language that ranks after it is optional: it gives
// way to the operator's own, and `juiz doctor` tests it only when asked.
inline constexpr int kDefaultRank = 100;

// The keys that belong to a language's id. `like` does not copy them, and they outlast a new
// definition of that id.
struct LanguageNames {
  PlatformNames On(const std::string& platform) const {
    return platforms.contains(platform) ? platforms.at(platform) : PlatformNames();
  }

  bool is_optional() const { return rank > kDefaultRank; }

  std::string id;
  Words aliases;
  // Patterns for the programs that a `#!` line may name.
  Words interpreters;
  std::map<std::string, PlatformNames> platforms;
  // Where several languages fit, the one with the lowest rank is preferred.
  int rank = kDefaultRank;
  // Turning that language off turns this one off too.
  std::string off_with;
};

struct Language : LanguageNames {
  // The one of its extensions that ends `file_name`, or nothing.
  absl::string_view ExtensionOf(absl::string_view file_name) const;
  // All the dialects whose patterns match either name, as one.
  Dialect DialectFor(const std::string& dialect_name, const std::string& main_file) const;

  // If false, the language is only recognized: it has no definition, or was turned off.
  bool supported = true;
  std::string name;
  // Each has its dot. A supported language has at least one.
  Words extensions;
  // If not empty, only these of its extensions choose it for a program in a package.
  Words jury_extensions;
  // The languages of one family can compile each other's files.
  std::string family;

  // Patterns for the names that its tools would misread. Such a main file is renamed.
  Words reserved_names;

  // The names of the compiler or interpreter, and patterns for folders to search after PATH.
  Words tools;
  Words places;
  // Variables that may name the folder of an environment, whose tool is then the only one.
  Words home_variables;
  // What a sandbox sees of the toolchain's own folder, besides bin/, lib/ and their like.
  std::set<std::string> home_parts;
  // Patterns for more host paths that every command sees.
  std::set<std::string> mounts;
  // What to install on Debian.
  std::string package;
  // A command that installs what Debian lacks.
  std::string install;

  // Commands and environments may hold placeholders, such as {tool}.
  Words version;
  Words flags;
  // More flags, for hosts that have the file.
  std::map<std::string, Words> flags_if_present;
  // More flags, for toolchains of at least this major version.
  std::map<int, Words> flags_from_version;
  // Each has a pattern for its name.
  std::vector<std::pair<std::string, Dialect>> dialects;
  std::optional<Preparation> prepare;
  // Its commands find them in the folder {support}.
  std::vector<std::filesystem::path> support_files;
  // When empty, the sources are the program.
  Words compile;
  Words compile_environment;
  absl::Duration compile_time = absl::Seconds(15);
  int64_t compile_memory_bytes = 2 * kGiB;
  // The files and folders that make up the compiled program.
  Words keep;
  Words run;
  Words run_environment;
  // If not empty, it starts an interpreter, from which compiles and runs are forked.
  Words start;
  // By the kind of test: "call" or "assertions".
  std::map<std::string, Harness> harnesses;
  // The most processes and threads that a run may have at once.
  int processes = 64;

  Allowances allowances;
  // Whether the runtime reports on descriptor 3, apart from all that the program prints. If not,
  // its reports are looked for on standard error.
  bool separate_reports = false;
  // A failed run whose runtime reported one of these ran out of memory.
  Words out_of_memory;
  // A run whose runtime reported one of these failed, whatever its exit status: a thread died.
  Words uncaught;
  // A source that prints the sum of the two numbers that it reads.
  std::string self_test;
  // What that prints for 20 and 22. Only a language that cannot print has another.
  std::string self_test_output = "42";
  // It is chosen only by its id, and no solution of a problem may be in it.
  bool jury_only = false;
};

// The first number with a dot in it, such as "12.2.0" in a compiler's description of itself, or "".
std::string VersionNumberIn(std::string description);

// What each placeholder, with its braces, stands for.
using Placeholders = std::map<std::string, Words>;
inline constexpr char kEachFolder[] = "{each_folder}";

// A word that is just a placeholder becomes all its words. Inside a longer word, they are joined
// by spaces, but a word with {each_folder} is repeated for each. What is put in is not searched
// again.
Words Expand(const Words& words, const Placeholders& placeholders);

}  // namespace juiz

#endif  // JUIZ_SERVICES_LANGUAGE_LANGUAGE_H_
