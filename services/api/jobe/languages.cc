#include "services/api/jobe/languages.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "services/runner/program/toolchain.h"

namespace juiz::jobe {

const std::vector<Commands>& AllCommands() {
  static const auto* const kAll = [] {
    const Words link = {"{tool}", "{compileargs}", "-o", "{source}.exe", "{source}", "{linkargs}"};
    const Words native = {"./{source}.exe", "{interpreterargs}", "{runargs}"};
    const Words script = {"{tool}", "{interpreterargs}", "{source}", "{runargs}"};
    return new std::vector<Commands>{
        {"c", "prog.c", link, native, "-Wall -Werror -std=c99 -x c"},
        {"cpp", "prog.cpp", link, native, "-Wall -Werror"},
        {.id = "java",
         .compile = {"{tool}", "{compileargs}", "{source}"},
         .run = {"{home}/bin/java", "{interpreterargs}", "{main_class}", "{runargs}"},
         .usual_interpreterargs = "-Xrs -Xss8m -Xmx200m"},
        {"nodejs", "prog.js", {}, script, "", "--use_strict"},
        {"octave", "prog.m", {}, script, "", "--norc --no-window-system --silent -H", 500},
        {.id = "pascal",
         .usual_file = "prog.pas",
         .compile = {"{tool}", "{compileargs}", "-Fe{source}.err", "-o{source}.exe", "{source}"},
         .run = native,
         .usual_compileargs = "-vew -Se",
         .allows_warnings = true},
        {"php", "prog.php", {"{tool}", "-l", "{source}"}, script, "", "--no-php-ini"},
        {"python2", "prog.py2", {}, script, "", "-BESs"},
        {"python3", "prog.py", {"{tool}", "-m", "py_compile", "{source}"}, script, "", "-BE", 1000},
    };
  }();
  return *kAll;
}

const Language* FindInstalled(const LanguageRegistry& languages, const std::string& id) {
  const Language* language = languages.FindByPlatformId("jobe", id);
  bool is_installed = false;
  if (language != nullptr && language->supported)
    FindToolchains(*language, [&](const Toolchain&) { return is_installed = true; });
  return is_installed ? language : nullptr;
}

std::string NameJavaFile(const std::string& source) {
  const std::vector<absl::string_view> words =
      absl::StrSplit(source, absl::ByAnyChar(" \t\r\n{};<"), absl::SkipEmpty());
  const auto found = std::ranges::search(words, Words{"public", "class"});
  if (found.empty() || found.end() == words.end()) return "prog.java";
  return std::string(*found.end()) + ".java";
}

std::string TidyErrors(const Commands& commands, std::string errors) {
  if (commands.id == "java") return absl::StrReplaceAll(errors, {{"\n\t", "\n        "}});
  if (commands.id != "octave") return errors;
  Words lines = absl::StrSplit(absl::StrReplaceAll(errors, {{"\r", ""}}), '\n');
  while (!lines.empty() && (lines.back().empty() || lines.back().starts_with("error: ignoring ") ||
                            lines.back() == "error: No such file or directory"))
    lines.pop_back();
  return lines.empty() ? "" : absl::StrJoin(lines, "\n") + "\n";
}

}  // namespace juiz::jobe
