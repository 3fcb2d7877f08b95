// The programs that a package holds, and how the judge is to call them.

#ifndef JUIZ_SERVICES_PROBLEM_CODE_H_
#define JUIZ_SERVICES_PROBLEM_CODE_H_

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "services/blob/content.h"

namespace juiz {

inline bool IsHeader(absl::string_view path) {
  return std::ranges::any_of(std::array{".h", ".hh", ".hpp", ".hxx", ".inc"},
                             [&](const char* ending) { return absl::EndsWith(path, ending); });
}

// The id of the language whose main file is a shell script that builds the program.
inline constexpr char kBuildScriptLanguage[] = "build-script";

struct CodeFile {
  // Relative to the program's own folder. The name of a submission's main file may be any bytes.
  std::string name;
  Content content;
  // A companion is put beside the sources exactly as it is. It is not compiled, and need not be
  // text.
  bool is_companion = false;
};

struct Code {
  // Its path in the package, for messages.
  std::string name;
  // A language's id. Empty means the one that the first file's extension stands for.
  std::string language;
  // The first is the main one; the others are headers and further sources.
  std::vector<CodeFile> files;
  // The judge whose way of compiling it follows, such as "icpc" or "polygon/cpp.g++17". Empty means
  // that of the problem on which it is judged.
  std::string dialect;
  // Compiler flags that its package asks for. They follow the dialect's.
  std::vector<std::string> flags;
  // The class at which it starts, if its package names one. Otherwise the main file decides.
  std::string entry_point;
};

// A comparison that the judge makes itself.
struct Comparison {
  enum class Kind {
    kLines,        // Tokens, line by line.
    kTokens,       // Tokens, wherever the lines break.
    kExact,        // Bytes; a difference in spacing or case alone is a presentation error.
    kFilledLines,  // Tokens, line by line, where no blank line counts. It takes no option.
  };

  Kind kind = Kind::kLines;
  bool ignore_case = false;
  bool strict_spacing = false;
  std::optional<double> absolute_tolerance;
  std::optional<double> relative_tolerance;

  bool operator==(const Comparison&) const = default;
};

// Whose rules a checker, an interactor or a validator follows for its arguments and its exit
// status.
enum class Convention {
  kIcpc,
  kTestlib,
  kBoca,
  kCms,
  kChecktestdata,
  // DMOJ's types of bridged program, and then a checker in Python.
  kDmoj,
  kDmojTestlib,
  kDmojCoci,
  kDmojPeg,
  kDmojPython,
};

// A testlib program that uses _pc(N) is compiled to exit with this plus N.
inline constexpr int kTestlibPcBase = 50;

inline bool IsDmoj(Convention convention) { return convention >= Convention::kDmoj; }

struct JuryProgram {
  Code code;
  Convention convention = Convention::kIcpc;

  // The rest is for DMOJ's conventions. In the arguments, {input_file}, {output_file} and
  // {answer_file} stand for those files.
  std::vector<std::string> arguments;
  // Whether the contestant is told what it prints.
  bool gives_feedback = true;
  // Whether what it prints is sent at once, even if it never flushes.
  bool unbuffered = false;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_CODE_H_
