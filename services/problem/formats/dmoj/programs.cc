// The checkers, interactors, generators and signature graders of a DMOJ problem.

#include "services/problem/formats/programs.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "services/base/arguments.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/dmoj/parts.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"

namespace juiz::dmoj {
namespace {

// dmoj_checkers.py has these.
constexpr char kBuiltInCheckers[] =
    "easy floats floatsabs floatsrel identical linecount linematches rstripped sorted unordered";

// A statically linked program cannot be made unbuffered from outside.
constexpr char kUnbufferedSource[] = R"(#include <stdio.h>
__attribute__((constructor)) static void juiz_unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }
)";

struct BridgedType {
  const char* name;
  Convention convention;
  const char* checker_arguments;
  const char* interactor_arguments;
};

constexpr char kAllFiles[] = "{input_file} {output_file} {answer_file}";
constexpr char kTestFiles[] = "{input_file} {answer_file}";
constexpr BridgedType kBridgedTypes[] = {
    {"default", Convention::kDmoj, kAllFiles, kTestFiles},
    {"testlib", Convention::kDmojTestlib, kAllFiles, kAllFiles},
    {"coci", Convention::kDmojCoci, kAllFiles, kTestFiles},
    {"peg", Convention::kDmojPeg, "{answer_file} {output_file} {input_file}", kTestFiles}};

CodeFile UnbufferingFile(const Language& language) {
  return {"juiz_unbuffered" + language.extensions[0], Content(std::string(kUnbufferedSource))};
}

// `language` is DMOJ's name for it. If it is empty or unknown, the files' extensions decide.
absl::StatusOr<Code> ReadCode(const Reading& reading, const Words& paths,
                              const std::string& language, Words flags) {
  Code code{.flags = std::move(flags)};
  for (const std::string& path : paths) {
    JUIZ_ASSIGN_OR_RETURN(
        const PackageFile* file,
        NeedFile(reading.package, std::filesystem::path(path).lexically_normal()));
    AddFile(code.files, {std::string(NameOf(path)), file->content});
    const std::string own = LanguageOf(reading.languages, path);
    if (own.empty() || !(code.language.empty() || (code.language == "c" && own == "cpp"))) continue;
    code.language = own;
    code.name = path;
  }
  if (paths.empty()) return Refuse("a checker, an interactor or a generator names no file");
  if (const Language* named = reading.languages.FindByPlatformId("dmoj", language))
    code.language = named->id;
  if (code.language.empty()) return Refuse(paths[0], ": it is not source code in a known language");
  if (code.name.empty()) code.name = paths[0];
  PutMainFileFirst(reading.languages, code);
  return code;
}

absl::StatusOr<JuryProgram> ReadBridged(const Reading& reading, const Config& config,
                                        bool is_interactor) {
  const std::string name = config["type"] ? config.Text("type") : "default";
  const auto* const type = std::ranges::find(kBridgedTypes, name, &BridgedType::name);
  if (type == std::end(kBridgedTypes))
    return Unsupported("a program of the type ", Quoted(name), " is not supported");
  JuryProgram program{.convention = type->convention,
                      .gives_feedback = config.Flag("feedback", !is_interactor),
                      .unbuffered = is_interactor && config.Flag("unbuffered", true)};
  JUIZ_ASSIGN_OR_RETURN(program.code, ReadCode(reading, config.List("files"), config.Text("lang"),
                                               config.List("flags")));
  if (program.unbuffered && IsCOrCpp(reading.languages, program.code.language))
    program.code.files.push_back(UnbufferingFile(*reading.languages.Find(program.code.language)));

  std::string format = config.Text("args_format_string");
  if (format.empty()) format = is_interactor ? type->interactor_arguments : type->checker_arguments;
  std::optional<Words> arguments =
      SplitArguments(absl::StrReplaceAll(format, {{"{{", "{"}, {"}}", "}"}}));
  if (!arguments) return Refuse("args_format_string leaves a quote open");
  program.arguments = *std::move(arguments);
  return program;
}

// Juiz's own program, which calls a built-in checker or the module at `path`.
absl::StatusOr<JuryProgram> ReadPythonChecker(const Package& package, const std::string& path) {
  Code code{.name = path.empty() ? "of DMOJ" : path, .language = "python"};
  for (const char* name : {"dmoj_driver.py", "dmoj_checkers.py"}) {
    JUIZ_ASSIGN_OR_RETURN(std::string text, ReadFile(InstallRoot() / "share/juiz" / name));
    AddFile(code.files, {name, Content(std::move(text))});
  }
  if (!path.empty()) {
    JUIZ_ASSIGN_OR_RETURN(const PackageFile* file,
                          NeedFile(package, std::filesystem::path(path).lexically_normal()));
    AddFile(code.files, {"problem_checker.py", file->content});
  }
  return JuryProgram{std::move(code), Convention::kDmojPython};
}

// The entry is compiled in the language of the submission, whatever its own extension.
absl::Status ReadSignatureGrader(const Reading& reading, const Config& config) {
  Problem& problem = reading.problem;
  const std::string header_name = config.Text("header");
  if (header_name.empty() || !config["entry"])
    return Refuse("signature_grader needs an entry and a header");
  JUIZ_ASSIGN_OR_RETURN(const PackageFile* entry,
                        NeedDataFile(reading.package, config.Text("entry")));
  JUIZ_ASSIGN_OR_RETURN(const PackageFile* header, NeedDataFile(reading.package, header_name));
  for (const Language& language : reading.languages.supported()) {
    if (!IsCOrCpp(reading.languages, language.id)) continue;
    problem.included[language.id] = {{"grader" + language.extensions[0], entry->content},
                                     {header_name, header->content}};
    problem.language_rules[language.id].flags = {"-DSIGNATURE_GRADER"};
  }
  problem.needs_grader = true;
  problem.submission_name = "submission";
  problem.source_prefix = absl::StrCat(
      "#include \"", header_name, "\"\n",
      config.Flag("allow_main", false) ? "" : "#define main main_of_the_submission\n", "#line 1\n");
  return absl::OkStatus();
}

}  // namespace

absl::Status Programs::ReadKind(const Config& root) {
  if (const YAML::Node grader = root["signature_grader"])
    return ReadSignatureGrader(reading_, Config(grader));
  const YAML::Node interactive = root["interactive"];
  if (!interactive) return absl::OkStatus();
  Problem& problem = reading_.problem;
  JUIZ_ASSIGN_OR_RETURN(problem.kind.emplace<InteractiveProblem>().interactor,
                        ReadBridged(reading_, Config(interactive), /*is_interactor=*/true));
  problem.unbuffered = root.Flag("unbuffered", false);
  for (const Language& language : reading_.languages.supported()) {
    if (problem.unbuffered && IsCOrCpp(reading_.languages, language.id))
      problem.included[language.id] = {UnbufferingFile(language)};
  }
  return absl::OkStatus();
}

absl::StatusOr<size_t> Programs::FindChecker(const std::string& name, const Config& arguments) {
  const bool is_file = absl::StrContains(name, '.');
  const bool is_bridged = name == "bridged";
  if (!is_file && !is_bridged && !absl::c_linear_search(SplitWords(kBuiltInCheckers), name))
    return Refuse("DMOJ has no checker named ", Quoted(name));
  const std::string key = is_bridged ? ToJson(arguments.own()) : is_file ? name : "";
  if (const auto known = checkers_.find(key); known != checkers_.end()) return known->second;
  JUIZ_ASSIGN_OR_RETURN(JuryProgram checker,
                        is_bridged ? ReadBridged(reading_, arguments, /*is_interactor=*/false)
                                   : ReadPythonChecker(reading_.package, key));
  reading_.problem.checkers.push_back(std::move(checker));
  return checkers_[key] = reading_.problem.checkers.size() - 1;
}

absl::Status Programs::UseChecker(const Config& test, int position, int batch,
                                  TestSettings& settings) {
  const YAML::Node checker = test["checker"];
  const bool is_map = checker && checker.IsMap();
  const std::string name = is_map ? Config(checker).Text("name") : test.Text("checker");
  settings.comparison.kind = Comparison::Kind::kFilledLines;
  settings.checkers.emplace();
  if (name.empty() || name == "standard" || !reading_.problem.is_batch()) return absl::OkStatus();
  const Config arguments(Field(checker, "args"));
  JUIZ_ASSIGN_OR_RETURN(const size_t index, FindChecker(name, arguments));
  settings.checkers->push_back(index);
  const JuryProgram& program = reading_.problem.checkers[index];
  if (program.convention != Convention::kDmojPython) return absl::OkStatus();
  settings.checker_arguments = {name, ToJson(arguments.own()), absl::StrCat(position),
                                absl::StrCat(batch)};
  settings.scores_failed_runs =
      name == "linecount" ||
      (absl::StrContains(name, '.') &&
       absl::StrContains(ReadIfShort(program.code.files.back().content, 0, kMiB), "run_on_error"));
  return absl::OkStatus();
}

absl::StatusOr<Chores::Generation> Programs::ReadGeneration(const Config& test) {
  const YAML::Node node = test["generator"];
  const Config generator(node);
  const Words paths = node.IsMap() ? generator.List("source") : test.List("generator");
  const std::string key = node.IsMap() ? ToJson(node) : absl::StrJoin(paths, "\n");
  std::vector<Code>& generators = reading_.problem.chores.generators;
  if (generators_.try_emplace(key, generators.size()).second) {
    JUIZ_ASSIGN_OR_RETURN(
        generators.emplace_back(),
        ReadCode(reading_, paths, generator.Text("language"), generator.List("flags")));
  }
  Chores::Generation generation{
      .generator = generators_.at(key),
      .arguments = test.List("generator_args"),
      .time_limit = absl::Seconds(generator.Number("time_limit", 0)),
      .memory_limit_bytes = std::llround(generator.Number("memory_limit", 0) * kKiB)};
  if (generation.arguments.empty()) generation.arguments = generator.List("args");
  if (const std::string input = test.Text("generator_in"); !input.empty()) {
    JUIZ_ASSIGN_OR_RETURN(const PackageFile* file, NeedDataFile(reading_.package, input));
    generation.input = file->content;
  }
  return generation;
}

}  // namespace juiz::dmoj
