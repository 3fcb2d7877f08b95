#include "services/authoring/export/writing.h"

#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "services/problem/package_files.h"
#include "services/schema/compile/proto_source.h"
#include "services/testset/naming.h"

namespace juiz::exporting {

void Writing::AddTest(const Test& test, const std::string& input_path,
                      const std::string& answer_path) {
  const bool is_text = SettingsOf(test).text != TestSettings::Text::kBinary;
  files[input_path] = {.content = test.input, .is_text = is_text};
  files[answer_path] = {.content = test.answer.value_or(Content()), .is_text = is_text};
}

void Writing::AddFiles(const std::string& folder, const Package& added) {
  for (const auto& [name, file] : added) files[folder + name] = {file.content, file.executable};
}

void Writing::Keep(const std::string& path) {
  for (const auto& [own, file] : FilesUnder(materials.package, std::string(FolderOf(path)))) {
    if (own == path || (path.ends_with('/') && !IsLitter(NameOf(own)))) {
      files[own] = {file.content, file.executable};
    }
  }
}

void Writing::AddAttachments(const std::string& folder, bool keeps_folders) {
  for (const auto& [name, file] : materials.attachments) {
    std::string own = keeps_folders ? name : absl::StrReplaceAll(name, {{"/", "_"}});
    while (files.contains(folder + own)) own.insert(0, "_");
    if (own != name) Note("the attachment ", name, " is named ", own);
    files[folder + own] = {file.content, file.executable};
  }
}

bool Writing::HasFilesIn(const std::string& folder) const {
  const auto next = files.lower_bound(folder);
  return next != files.end() && next->first.starts_with(folder);
}

void Writing::AddFolder(const std::string& folder, const Code& code) {
  const bool has_scripts = code.language == kBuildScriptLanguage;
  // The main file of a program with its own scripts is Juiz's.
  for (size_t i = has_scripts ? 1 : 0; i < code.files.size(); ++i) {
    Content content = code.files[i].content;
    // Only this line tells the two versions of Python apart.
    if (i == 0 && code.language == "python2") {
      const std::string text = ReadIfShort(content, 1, kMiB);
      if (!text.empty() && !absl::StrContains(text.substr(0, text.find('\n')), "python2")) {
        content = Content("#!/usr/bin/env python2\n" + text);
      }
    }
    files[folder + code.files[i].name] = {std::move(content), /*executable=*/has_scripts};
  }
}

void Writing::AddProgram(const std::string& folder, const Code& code) {
  const auto is_taken = [&](const std::string& name) {
    return files.contains(folder + name) || HasFilesIn(folder + name + "/");
  };
  Code plain = code;
  if (plain.files.size() == 1) {
    plain.files[0].name = PlainName(NameOf(plain.files[0].name));
    if (!is_taken(plain.files[0].name)) return AddFolder(folder, plain);
  }
  const std::string stem = PlainName(StemOf(code.name));
  std::string name = stem;
  for (int number = 2; is_taken(name); ++number) name = absl::StrCat(stem, "-", number);
  AddFolder(folder + name + "/", plain);
}

std::string Writing::FamilyOf(const std::string& language) const {
  const Language* known = languages.Find(language);
  return known == nullptr || known->family.empty() ? language : known->family;
}

absl::Status CheckTests(const Writing& writing) {
  if (writing.problem.tests.empty()) return writing.Cannot("a problem that has no tests");
  for (const Test& test : writing.problem.tests) {
    if (!test.answer) return writing.Cannot("the test ", test.name, ", which has no answer");
    if (!test.files.empty()) return writing.Cannot("the extra files of the test ", test.name);
    if (!writing.SettingsOf(test).arguments.empty()) {
      return writing.Cannot("the arguments that the test ", test.name, " gives a solution");
    }
  }
  if (!writing.problem.source_prefix.empty()) {
    return writing.Cannot("a grader that puts text at the start of each submission");
  }
  return absl::OkStatus();
}

void AddSchema(Writing& writing) {
  if (writing.schema == nullptr) return;
  // A plugin may have only the compiled form, which has lost its comments.
  const google::protobuf::FileDescriptor& compiled = *writing.schema->service().file();
  const std::string text = ReadText(writing.materials.package, std::string(compiled.name()))
                               .value_or(compiled.DebugString());
  if (const auto again = schema::CompileProto("schema.proto", text); !again.ok()) {
    return writing.Note("the schema is left out: ", again.status().message());
  }
  writing.Add("schema.proto", text);
  for (const std::string& group : writing.schema->input().groups) {
    const auto holds = [&](const auto& file) {
      const absl::string_view folder = absl::StripSuffix(FolderOf(file.first), "/");
      return absl::StartsWith(folder, "data/") && schema::LiesIn(folder.substr(5), group);
    };
    if (std::ranges::none_of(writing.files, holds)) {
      writing.Note("schema.proto has rules for the group ", group, ", but no folder has that name");
    }
  }
}

void AddStatements(Writing& writing, const std::string& folder) {
  const Materials& materials = writing.materials;
  writing.AddFiles(folder, materials.illustrations);
  for (const Statement& statement : materials.statements) {
    const bool is_main = statement.language == materials.main_language;
    writing.files[absl::StrCat(folder, "statement", is_main ? "" : "." + statement.language,
                               statement.extension)] = {statement.content};
  }
}

void NoteCommonLosses(Writing& writing) {
  const Problem& problem = writing.problem;
  if (writing.materials.statements.empty()) writing.Note("the problem has no statement");
  if (!problem.self_tests.empty()) {
    writing.Note("the tests of the validators and of the checker are left out");
  }
  if (problem.unbuffered) writing.Note("a solution must flush its output by itself");
}

void NoteIcpcOnlyParts(Writing& writing) {
  const Problem& problem = writing.problem;
  if (!writing.materials.credits.empty()) {
    writing.Note("the credits, the source and the license are left out");
  }
  if (problem.format.starts_with("ICPC") && HasFolder(writing.materials.package, "solution/")) {
    writing.Note("the editorial is left out");
  }
  if (!problem.validators.empty()) writing.Note("the input validators are left out");
  if (!problem.shown.empty()) {
    writing.Note("the files that contestants see in place of a sample's own are left out");
  }
  for (const JurySubmission& submission : problem.submissions) {
    if (submission.outputs.empty()) continue;
    writing.Note("the outputs ", submission.code.name, " are left out");
  }
}

absl::Status CannotExpressKind(const Writing& writing) {
  constexpr const char* kNames[] = {"a batch",    "an interactive",  "a multi-pass",  "a run-twice",
                                    "a two-step", "a communication", "an output-only"};
  static_assert(std::size(kNames) == std::variant_size_v<ProblemKind>);
  const Problem& problem = writing.problem;
  const bool takes_both = problem.takes_outputs() && problem.takes_program();
  return writing.Cannot(kNames[problem.kind.index()], " problem",
                        takes_both ? " that also takes programs" : "");
}

absl::Status NeedStandardStreams(Writing& writing) {
  const Problem& problem = writing.problem;
  if (!problem.takes_program()) return absl::OkStatus();
  for (const std::string& name : {problem.input_file, problem.output_file}) {
    if (!name.empty()) return writing.Cannot("the named file ", name);
  }
  for (const std::string& name : {problem.stdin_file, problem.stdout_file}) {
    if (!name.empty()) writing.Note("a solution can no longer open a standard stream as ", name);
  }
  return absl::OkStatus();
}

void NoteLanguageRules(Writing& writing) {
  const Problem& problem = writing.problem;
  for (const auto& [language, own] : problem.language_limits) {
    if (own.time == problem.limits.time && own.memory_bytes == problem.limits.memory_bytes)
      continue;
    writing.Note("the limits for ", language, " are left out, so it gets the problem's");
  }
  for (const auto& [language, rules] : problem.language_rules) {
    if (rules.ignores_exit_status) writing.Note("a nonzero exit status becomes a runtime error");
    if (!rules.flags.empty()) writing.Note("the compiler flags for solutions are left out");
  }
}

std::string PlainName(absl::string_view name) {
  std::string plain(name.empty() ? "_"
                                 : name.substr(name.size() - std::min<size_t>(name.size(), 99)));
  for (char& c : plain) {
    const bool may_be_mark = &c != plain.data() && (c == '.' || c == '-');
    if (!absl::ascii_isalnum(c) && !may_be_mark) c = '_';
  }
  return plain;
}

std::string ShortName(const Problem& problem) {
  const std::string name = PlainName(problem.id.empty() ? problem.title : problem.id);
  return absl::StrReplaceAll(absl::AsciiStrToLower(name), {{".", "_"}, {"-", "_"}});
}

std::string Ordinal(size_t index, size_t count) {
  return absl::StrFormat("%0*d", static_cast<int>(absl::StrCat(count).size()), index + 1);
}

std::string Decimal(double number) {
  char digits[400];
  return {digits, std::to_chars(digits, std::end(digits), number, std::chars_format::fixed).ptr};
}

std::string YamlString(absl::string_view text) {
  return absl::StrCat("'", absl::StrReplaceAll(Printable(text), {{"'", "''"}}), "'");
}

std::string YamlList(const Words& words) {
  const auto quote = [](std::string* out, const std::string& word) { *out += YamlString(word); };
  return absl::StrCat("[", absl::StrJoin(words, ", ", quote), "]");
}

int64_t UnitsFor(int64_t bytes, int64_t unit) { return (bytes + unit - 1) / unit; }

}  // namespace juiz::exporting
