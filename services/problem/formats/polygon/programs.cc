// The sources of a Polygon package, and the resources that go with them.

#include "services/problem/formats/programs.h"

#include <algorithm>
#include <set>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/polygon/parts.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"

namespace juiz::polygon {
namespace {

// No larger file can be part of a program.
constexpr int64_t kMaxSourceBytes = 16 * kMaxSubmittedBytes;

struct JurySource {
  Code code;
  // The text of the main file and of the files that it uses, with testlib's kept apart: testlib
  // names every feature, so only the rest shows which of them the program uses.
  std::string own_text;
  std::string testlib_text;
};

auto Resources(Node root) { return root.child("files").child("resources").children("file"); }

bool IsFor(Node resource, const char* asset) {
  return resource.child("assets").find_child_by_attribute("asset", "name", asset) != nullptr;
}

bool HasWord(absl::string_view text, absl::string_view word) {
  CheckReadBudget();
  const auto is_in_name = [&](size_t at) {
    return at < text.size() && (absl::ascii_isalnum(text[at]) || text[at] == '_');
  };
  for (size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    if ((at == 0 || !is_in_name(at - 1)) && !is_in_name(at + word.size())) return true;
  }
  return false;
}

// Whether a directive of C, C++ or Pascal includes the file.
bool Includes(absl::string_view text, absl::string_view name) {
  if (name.empty() || !absl::StrContains(text, name)) return false;
  const auto lines = absl::StrSplit(text, '\n');
  return absl::c_any_of(lines, [&](absl::string_view line) {
    return HasWord(line, name) && (HasWord(line, "include") || absl::StrContains(line, "{$"));
  });
}

absl::Status AddText(const CodeFile& file, JurySource& source) {
  if (file.content.size() > kMaxSourceBytes) {
    return Refuse(file.name, " is larger than ", FormatBytes(kMaxSourceBytes));
  }
  SpendMemory(file.content.size());
  JUIZ_ASSIGN_OR_RETURN(const std::string text, file.content.ReadAll());
  size_t own_start = 0;
  if (absl::EqualsIgnoreCase(StemOf(file.name), "testlib")) {
    own_start = text.size();
  } else if (const size_t mark = text.find("void registerTestlibCmd("); mark != text.npos) {
    // testlib is pasted in. It ends with an #endif, before the program's own functions.
    const size_t main = std::min(text.rfind("main"), text.size());
    const size_t end = text.rfind("#endif", main);
    own_start = main < mark ? text.size() : end != text.npos && end > mark ? end : main;
  }
  source.testlib_text += text.substr(0, own_start);
  absl::StrAppend(&source.own_text, text.substr(own_start), "\n");
  return absl::OkStatus();
}

// A jury program, with the resources that it may include or import, such as testlib.h.
absl::StatusOr<JurySource> ReadJurySource(const Reading& reading, Node node) {
  JurySource source;
  JUIZ_ASSIGN_OR_RETURN(source.code, ReadSource(reading, node));
  std::vector<CodeFile>& files = source.code.files;
  JUIZ_RETURN_IF_ERROR(AddText(files[0], source));
  const std::string language = LanguageOf(reading.languages, source.code.name);
  const bool takes_headers = IsCOrCpp(reading.languages, language);
  // Those that the text read so far does not name.
  std::vector<CodeFile> unnamed;
  for (const Node resource : Resources(reading.root)) {
    const std::string path = resource.attribute("path").value();
    const PackageFile* file = FindFile(reading.package, path);
    if (file == nullptr || path == source.code.name) continue;
    AddFile(unnamed, {std::string(NameOf(path)), file->content});
    if (takes_headers ? IsHeader(path)
                      : LanguageOf(reading.languages, path) == language &&
                            (!IsFor(resource, "solution") || IsFor(resource, node.name()))) {
      // A Python module that is never imported must not fail the check of syntax.
      files.push_back({unnamed.back().name, file->content, /*is_companion=*/language == "python"});
    }
  }
  const auto is_given = [&](const CodeFile& file) {
    return std::ranges::count(files, file.name, &CodeFile::name) > 0;
  };
  const auto is_named = [&](const CodeFile& file) {
    CheckReadBudget();
    return !takes_headers && is_given(file) ? HasWord(source.own_text, StemOf(file.name))
                                            : Includes(source.own_text, file.name);
  };
  while (true) {
    const auto file = std::ranges::find_if(unnamed, is_named);
    if (file == unnamed.end()) return source;
    JUIZ_RETURN_IF_ERROR(AddText(*file, source));
    // An included source is never linked as well.
    if (!is_given(*file)) files.push_back({file->name, file->content, /*is_companion=*/true});
    unnamed.erase(file);
  }
}

bool TakesGroup(const JurySource& checker) {
  const auto own = [&](const char* text) { return absl::StrContains(checker.own_text, text); };
  const auto testlib = [&](const char* text) {
    return absl::StrContains(checker.testlib_text, text);
  };
  // Before 0.9.38, testlib knew these flags only for validators, and failed a checker that got
  // them.
  const bool testlib_takes_it =
      testlib("checker.setGroup") || (testlib("--group") && !testlib("validator.setGroup"));
  if (own("registerTestlibCmd") && !testlib_takes_it) return false;
  return own("checker.group") || own("checker.testset") || own("--group") || own("--testset");
}

// The program's own text, less its comments.
std::string OwnStatements(const JurySource& source) {
  const std::string extension(ExtensionOf(source.code.files[0].name));
  const auto is_one_of = [&](const char* list) {
    return std::ranges::count(SplitWords(list), extension) > 0;
  };
  const char* const line_mark = is_one_of(".py .py3 .sh .rb .pl") ? "#" : "//";
  const bool pascal = is_one_of(".pas .pp .dpr");
  std::string kept;
  absl::string_view rest = source.own_text;
  const auto skip_past = [&](absl::string_view end) {
    const size_t at = rest.find(end);
    rest.remove_prefix(at == rest.npos ? rest.size() : at + end.size());
    kept += '\n';
  };
  char quote = 0;
  while (!rest.empty()) {
    if (quote == 0 && absl::StartsWith(rest, line_mark)) {
      skip_past("\n");
    } else if (quote == 0 && absl::StartsWith(rest, pascal ? "{" : "/*")) {
      skip_past(pascal ? "}" : "*/");
    } else {
      const char c = rest[0];
      const size_t length = quote != 0 && c == '\\' && rest.size() > 1 ? 2 : 1;
      if (c == quote || c == '\n') {
        quote = 0;
      } else if (quote == 0 && (c == '"' || c == '\'')) {
        quote = c;
      }
      absl::StrAppend(&kept, rest.substr(0, length));
      rest.remove_prefix(length);
    }
  }
  return kept;
}

// For a program without testlib.
bool MayExitWithZero(absl::string_view text) {
  const auto statements = absl::StrSplit(text, absl::ByAnyChar(";\n"));
  return absl::c_any_of(statements, [](absl::string_view statement) {
    return std::ranges::any_of(SplitWords("exit return halt quit"), [&](const std::string& word) {
      if (!HasWord(statement, word)) return false;
      const absl::string_view status = statement.substr(statement.find(word) + word.size());
      return HasWord(status, "0") || HasWord(status, "exit_success") ||
             absl::StartsWith(status, "()");
    });
  });
}

void AddPointTraits(const JurySource& source, JuryTraits& traits) {
  const std::string text = OwnStatements(source);
  const bool by_testlib =
      HasWord(text, "quitp") || HasWord(text, "_points") || HasWord(text, "_pc");
  // Without testlib, a program prints "points" and exits with 7.
  const bool by_hand = source.testlib_text.empty() && HasWord(text, "points") && HasWord(text, "7");
  if (!by_testlib && !by_hand) return;
  traits.may_give_points = true;
  // Pascal ignores case. With testlib, a "return 0" after the verdict is never reached.
  const std::string lower = absl::AsciiStrToLower(text);
  traits.also_accepts |= HasWord(lower, "_ok") || (!by_testlib && MayExitWithZero(lower));
}

absl::StatusOr<ProblemKind> KindOf(const Reading& reading, std::optional<JuryProgram> interactor) {
  const int runs = reading.root.child("judging").attribute("run-count").as_int(1);
  if (runs > 2) return Unsupported("a run-count above 2 is not supported");
  if (reading.Has("output-only")) {
    if (!interactor && runs < 2) return OutputOnlyProblem();
    return Refuse("an output-only problem can have no interactor and no second run");
  }
  if (runs < 2) return interactor ? ProblemKind(InteractiveProblem{*interactor}) : BatchProblem();
  const Node listed = reading.root.child("assets").child("interactor").child("runs");
  RunTwiceProblem kind{.is_interactive = {interactor && !listed, false}};
  kind.interactor = std::move(interactor);
  for (const Node run : listed.children("run")) {
    const int number = run.text().as_int();
    if (number != 1 && number != 2) return Refuse("the interactor's runs must be 1 or 2");
    kind.is_interactive.at(number - 1) = true;
  }
  return kind;
}

// The ids of the languages that a resource's patterns, such as "cpp.*:python.*", stand for.
std::set<std::string> LanguagesOfResource(const Reading& reading, Node resource) {
  const LanguageRegistry& languages = reading.languages;
  const std::string path = resource.attribute("path").value();
  const std::string own = LanguageOf(languages, path);
  std::set<std::string> ids;
  for (absl::string_view type : absl::StrSplit(resource.attribute("for-types").value(),
                                               absl::ByAnyChar(":;"), absl::SkipWhitespace())) {
    type = absl::StripAsciiWhitespace(type);
    const std::string name(type.substr(0, type.find_first_of(".*0123456789")));
    if (type == "*" && IsHeader(path)) {
      ids.insert({"c", "cpp"});
    } else if (type == "*" && !own.empty()) {
      ids.insert(own);
    } else if (name.empty()) {
      reading.Notice(path, ": the type ", Quoted(type), " names no language, and is ignored");
    } else {
      SpendMemory(sizeof(CodeFile) + name.size());
      const Language* language = languages.FindByPlatformId("polygon", name + ".*");
      if (language == nullptr) language = languages.Find(name);
      const std::string& id = language == nullptr ? name : language->id;
      ids.insert(id);
      if (type != name + ".*" && type != name + "*") {
        reading.Notice(path, " goes with every solution in ", id, ", not only ", Quoted(type));
      }
    }
  }
  return ids;
}

}  // namespace

absl::StatusOr<Code> ReadSource(const Reading& reading, Node node) {
  const Node source = node.child("source");
  if (!source) return Refuse("<", node.name(), "> has no source");
  JUIZ_ASSIGN_OR_RETURN(
      Code code, ReadProgram(reading.package, reading.languages, source.attribute("path").value()));
  // A type, such as "cpp.g++17" or "python.pypy3", overrides the extension.
  if (const std::string type = source.attribute("type").value(); !type.empty()) {
    code.dialect = "polygon/" + type;
    if (const Language* typed = reading.languages.FindByPlatformId("polygon", type)) {
      code.language = typed->id;
    } else if (!type.starts_with(code.language) &&
               reading.languages.Find(code.language)->supported) {
      reading.Notice(code.name, ": the type ", Quoted(type), " is unknown; the extension decides");
    }
  }
  if (IsCOrCpp(reading.languages, code.language)) {
    const std::string text = ReadIfShort(code.files[0].content, 0, kMaxSourceBytes);
    if (absl::StrContains(text, "%I64") && !absl::StrContains(text, "%ll")) {
      reading.Notice(code.name, " uses the format %I64, which works only on Windows; use %lld");
    }
  }
  return code;
}

absl::StatusOr<JuryTraits> ReadJuryPrograms(const Reading& reading) {
  Problem& problem = reading.problem;
  const Node assets = reading.root.child("assets");
  const Node checker = assets.child("checker");
  if (!checker) return Refuse("it names no checker");
  if (const absl::string_view type = checker.attribute("type").as_string("testlib");
      type != "testlib") {
    return Unsupported("a checker of type ", Quoted(type), " is not supported");
  }
  const auto read = [&](Node node, JuryProgram& program) -> absl::StatusOr<JurySource> {
    JUIZ_ASSIGN_OR_RETURN(JurySource source, ReadJurySource(reading, node));
    // Otherwise _pc(N) exits with N, which may be the status of any verdict.
    if (IsCOrCpp(reading.languages, source.code.language) && HasWord(OwnStatements(source), "_pc"))
      source.code.flags.push_back(absl::StrCat("-DPC_BASE_EXIT_CODE=", kTestlibPcBase));
    program = {source.code, Convention::kTestlib};
    if (HasWord(source.own_text, "quitpi")) {
      reading.Notice(source.code.name,
                     ": quitpi gives no number of points, so it is a judge error");
    }
    return source;
  };
  JUIZ_ASSIGN_OR_RETURN(const JurySource checks, read(checker, problem.checkers.emplace_back()));
  JuryTraits traits{.checker_takes_group = TakesGroup(checks)};
  AddPointTraits(checks, traits);
  std::optional<JuryProgram> interactor;
  if (const Node node = assets.child("interactor")) {
    JUIZ_ASSIGN_OR_RETURN(const JurySource talks, read(node, interactor.emplace()));
    AddPointTraits(talks, traits);
  }
  JUIZ_ASSIGN_OR_RETURN(problem.kind, KindOf(reading, std::move(interactor)));
  if (const Node scorer = assets.child("scorer"))
    JUIZ_RETURN_IF_ERROR(read(scorer, problem.scorer.emplace()).status());
  // Old packages have one validator, with no list around it.
  for (const Node list : {assets, assets.child("validators")}) {
    for (const Node validator : list.children("validator")) {
      JuryProgram program;
      if (const absl::Status status = read(validator, program).status(); status.ok()) {
        problem.validators.push_back(std::move(program));
      } else {
        reading.Notice("a validator is passed over: ", status.message());
      }
    }
  }
  return traits;
}

absl::StatusOr<size_t> FindGenerator(const Reading& reading, const std::string& name) {
  std::vector<Code>& generators = reading.problem.chores.generators;
  const auto is_it = [&](const Code& code) { return StemOf(code.name) == name; };
  const size_t index = std::ranges::find_if(generators, is_it) - generators.begin();
  if (index < generators.size()) return index;
  for (const Node node : reading.root.child("files").child("executables").children("executable")) {
    if (StemOf(node.child("source").attribute("path").value()) != name) continue;
    JUIZ_ASSIGN_OR_RETURN(JurySource source, ReadJurySource(reading, node));
    generators.push_back(std::move(source.code));
    return index;
  }
  return Refuse("there is no generator ", Quoted(name));
}

absl::Status ReadGraders(const Reading& reading) {
  Problem& problem = reading.problem;
  problem.submission_name = "solution";
  for (const Node resource : Resources(reading.root)) {
    const std::string path = resource.attribute("path").value();
    for (const Node stage : resource.child("stages").children("stage")) {
      const absl::string_view name = stage.attribute("name").value();
      if (name != "compile") reading.Notice(path, ": the stage ", Quoted(name), " is ignored");
    }
    if (resource.attribute("main").as_bool()) reading.Notice(path, ": main=\"true\" is ignored");
    if (!IsFor(resource, "solution")) continue;

    JUIZ_ASSIGN_OR_RETURN(const PackageFile* file, NeedFile(reading.package, path));
    const std::set<std::string> ids = LanguagesOfResource(reading, resource);
    const std::string language = LanguageOf(reading.languages, path);
    const std::string stem = absl::AsciiStrToLower(StemOf(path));
    // Any source in C or C++ is linked with the solution. In Python, the others are modules.
    const bool is_grader = !language.empty() && (IsCOrCpp(reading.languages, language) ||
                                                 stem == "main" || stem == "grader");
    if (ids.empty() || (!is_grader && !language.empty() && language != "python")) {
      return Unsupported(path, ": this kind of resource for solutions is not supported");
    }
    problem.needs_grader |= is_grader;
    for (const std::string& id : ids) {
      AddFile(problem.included[id], {std::string(NameOf(path)), file->content});
    }
  }
  return absl::OkStatus();
}

}  // namespace juiz::polygon
