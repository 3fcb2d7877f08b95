#include "services/authoring/export/programs.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/digest.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"

namespace juiz::exporting {
namespace {

using Role = Adaptation::Role;

// A script is given to its interpreter as one argument, and Linux takes no longer one.
constexpr int64_t kMostScriptBytes = 127 * kKiB;
constexpr int64_t kMostSourceBytes = 16 * kMiB;

absl::StatusOr<std::string> TextOf(const CodeFile& file) {
  JUIZ_ASSIGN_OR_RETURN(const std::string text, file.content.ReadAll());
  return absl::StrReplaceAll(absl::StripPrefix(text, kByteOrderMark), {{"\r\n", "\n"}});
}

// The file of `code` that the line includes, or null.
const CodeFile* IncludedBy(absl::string_view line, const CodeFile& from, const Code& code) {
  line = absl::StripLeadingAsciiWhitespace(line);
  if (!absl::ConsumePrefix(&line, "#")) return nullptr;
  line = absl::StripLeadingAsciiWhitespace(line);
  if (!absl::ConsumePrefix(&line, "include")) return nullptr;
  const std::vector<std::string> parts = absl::StrSplit(line, absl::ByAnyChar("\"<>"));
  if (parts.size() < 3) return nullptr;
  const std::filesystem::path beside = std::filesystem::path(from.name).parent_path() / parts[1];
  for (const std::string& name : {beside.lexically_normal().string(), parts[1]}) {
    const auto file = std::ranges::find(code.files, name, &CodeFile::name);
    if (file != code.files.end()) return &*file;
  }
  return nullptr;
}

// Puts each file that a source includes in the place of the directive.
struct Inliner {
  absl::Status Append(const CodeFile& file) {
    if (!open.insert(&file).second) return absl::OkStatus();
    used.insert(&file);
    JUIZ_ASSIGN_OR_RETURN(const std::string own, TextOf(file));
    bool is_guarded = false;
    for (const absl::string_view line : absl::StrSplit(absl::StripSuffix(own, "\n"), '\n')) {
      if (std::ssize(text) > kMostSourceBytes) return Refuse(Printable(code.name), " is too long");
      if (const CodeFile* header = IncludedBy(line, file, code)) {
        JUIZ_RETURN_IF_ERROR(Append(*header));
      } else if (!is_guarded && absl::StripAsciiWhitespace(line) == "#pragma once") {
        is_guarded = true;
        const std::string guard = "ONCE_" + Digest(own).substr(0, 16);
        absl::StrAppend(&text, "#ifndef ", guard, "\n#define ", guard, "\n");
      } else {
        absl::StrAppend(&text, line, "\n");
      }
    }
    if (is_guarded) text += "#endif\n";
    open.erase(&file);
    return absl::OkStatus();
  }

  const Code& code;
  std::string text;
  std::set<const CodeFile*> open;
  std::set<const CodeFile*> used;
};

// How the program is called. The adapter fills in what is in braces.
Words CallOf(const JuryProgram& program, Role role) {
  const Convention from = program.convention;
  if (role == Role::kValidator) {
    return from == Convention::kCms ? Words{"{input_file}", "{flags}"} : Words{"{flags}"};
  }
  if (IsDmoj(from)) return program.arguments;
  if (from == Convention::kIcpc) return {"{input_file}", "{answer_file}", "{feedback}", "{flags}"};
  if (from == Convention::kBoca)
    return {"{output_file}", "{answer_file}", "{input_file}", "{flags}"};
  if (from == Convention::kCms)
    return {"{input_file}", "{answer_file}", "{output_file}", "{flags}"};
  if (role == Role::kInteractor) return {"{input_file}", "{output_file}", "{answer_file}"};
  return {"{flags}", "{input_file}", "{output_file}", "{answer_file}"};
}

// What the adapter calls a convention, or null if it does not know it.
const char* NameInAdapter(Convention convention) {
  const std::map<Convention, const char*> names = {
      {Convention::kIcpc, "kIcpc"}, {Convention::kTestlib, "kTestlib"},
      {Convention::kBoca, "kBoca"}, {Convention::kCms, "kCms"},
      {Convention::kDmoj, "kDmoj"}, {Convention::kDmojTestlib, "kTestlib"}};
  return names.contains(convention) ? names.at(convention) : nullptr;
}

// The initializer of an array of C strings that ends in a null pointer.
std::string CStrings(const Words& words) {
  std::string list = "{";
  for (const std::string& word : words) {
    const Words lines = absl::StrSplit(word, '\n');
    const auto escape = [](std::string* out, const std::string& line) {
      *out += absl::StrReplaceAll(absl::CEscape(line), {{"??", "?\\?"}});
    };
    absl::StrAppend(&list, "\"", absl::StrJoin(lines, "\\n\"\n    \"", escape), "\", ");
  }
  return list + "nullptr}";
}

// The command that runs a script of one file. Empty if the program is no such script.
absl::StatusOr<Words> InterpreterCommand(const Writing& writing, const Code& code) {
  if (code.files[0].content.size() > kMostScriptBytes) return Words();
  JUIZ_ASSIGN_OR_RETURN(const std::string text, TextOf(code.files[0]));
  for (size_t i = 1; i < code.files.size(); ++i) {
    if (absl::StrContains(text, StemOf(code.files[i].name))) return Words();
  }
  if (code.language == "bash") return Words{"bash", "-c", text, "script"};
  if (code.language == "python2") return Words{"python2", "-c", text};
  return writing.FamilyOf(code.language) == "python" ? Words{"python3", "-c", text} : Words();
}

bool MentionsPoints(const JuryProgram& program, const Problem& problem) {
  if (program.convention == Convention::kCms) return true;
  if (program.convention == Convention::kBoca || program.convention == Convention::kDmoj)
    return false;
  const bool is_icpc = program.convention == Convention::kIcpc;
  if (is_icpc && !problem.checker_scores) return false;
  return std::ranges::any_of(program.code.files, [&](const CodeFile& file) {
    if (absl::EqualsIgnoreCase(StemOf(file.name), "testlib")) return false;
    const std::string text = ReadIfShort(file.content, 0, kMostSourceBytes);
    // An earlier export has already looked at the program in it.
    if (text.starts_with("// An adapter")) return absl::StrContains(text, "kPartialCredit = true");
    const Words signs = is_icpc ? Words{"score"} : Words{"quitp", "_pc", "points"};
    return std::ranges::any_of(signs,
                               [&](const auto& sign) { return absl::StrContains(text, sign); });
  });
}

}  // namespace

absl::StatusOr<Code> AsOneSource(const Writing& writing, const Code& code) {
  if (writing.FamilyOf(code.language) != "cpp") return code;
  Inliner inliner{code};
  for (absl::string_view flag : code.flags) {
    if (!absl::ConsumePrefix(&flag, "-D")) continue;
    const std::pair<std::string, std::string> macro = absl::StrSplit(flag, absl::MaxSplits('=', 1));
    absl::StrAppend(&inliner.text, "#define ", macro.first, " ",
                    absl::StrContains(flag, '=') ? macro.second : "1", "\n");
  }
  JUIZ_RETURN_IF_ERROR(inliner.Append(code.files[0]));
  const Language& language = *writing.languages.Find(code.language);
  for (const CodeFile& file : code.files) {
    const bool is_linked = !file.is_companion && !language.ExtensionOf(file.name).empty();
    if (is_linked && !inliner.used.contains(&file)) return code;
  }
  const std::string name = PlainName(StemOf(code.files[0].name)) + ".cpp";
  return Code{code.name, code.language, {{name, Content(std::move(inliner.text))}}};
}

absl::StatusOr<Code> Adapt(const Writing& writing, const JuryProgram& program,
                           const Adaptation& adaptation) {
  constexpr const char* kRoles[] = {"checker", "interactor", "validator"};
  constexpr const char* kRolesInAdapter[] = {"kChecker", "kInteractor", "kValidator"};
  const auto role = static_cast<size_t>(adaptation.role);
  const std::string what = absl::StrCat("the ", kRoles[role], " ", program.code.name);
  const char* const from = NameInAdapter(program.convention);
  if (from == nullptr) return writing.Cannot(what, ", whose convention only its own judge has");

  JUIZ_ASSIGN_OR_RETURN(const Code code, AsOneSource(writing, program.code));
  std::string source = "int main() {}\n";
  Words command;
  if (writing.FamilyOf(code.language) == "cpp" && code.files.size() == 1) {
    JUIZ_ASSIGN_OR_RETURN(source, TextOf(code.files[0]));
    source = "// The program's own source follows.\n\n" + source;
  } else {
    JUIZ_ASSIGN_OR_RETURN(command, InterpreterCommand(writing, code));
    if (command.empty()) {
      return writing.Cannot(what, ": only one source in C++, Python or shell can be adapted");
    }
  }

  JUIZ_ASSIGN_OR_RETURN(const std::string form,
                        ReadFile(InstallRoot() / "share/juiz/export_adapter.cc.in"));
  const bool in_percent = writing.problem.score_rule == ScoreRule::kPercent;
  // An adapted program may be adapted again, so each adapter has a name of its own.
  const std::string adapter =
      absl::StrReplaceAll(form, {{"@NAME@", "adapter_" + Digest(source).substr(0, 12)},
                                 {"@ROLE@", kRolesInAdapter[role]},
                                 {"@FROM@", from},
                                 {"@TO@", NameInAdapter(adaptation.to)},
                                 {"@PARTIAL_CREDIT@", adaptation.partial_credit ? "true" : "false"},
                                 {"@IN_PERCENT@", in_percent ? "true" : "false"},
                                 {"@WORTH@", Decimal(adaptation.worth)},
                                 {"@INTERACTOR_OUTPUT@", kInteractorOutput},
                                 {"@FLAGS@", CStrings(adaptation.flags)},
                                 {"@CALL@", CStrings(CallOf(program, adaptation.role))},
                                 {"@INTERPRETER@", CStrings(command)}});
  const std::string name =
      adaptation.role == Role::kValidator ? PlainName(StemOf(code.name)) : kRoles[role];
  return Code{code.name, "cpp", {{name + ".cpp", Content(absl::StrCat(adapter, "\n", source))}}};
}

bool MayGivePoints(const Problem& problem) {
  return std::ranges::any_of(problem.jury_programs(), [&](const JuryProgram* program) {
    return MentionsPoints(*program, problem);
  });
}

}  // namespace juiz::exporting
