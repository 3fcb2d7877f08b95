#include "services/api/jobe/run_spec.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "services/base/api_limits.h"
#include "services/base/arguments.h"
#include "services/base/status.h"
#include "services/problem/package_files.h"
#include "services/runner/program/sources.h"

namespace juiz::jobe {
namespace {

constexpr int kMostSeconds = 120;
constexpr int64_t kMostDiskBytes = 256 * kMiB;
constexpr int64_t kMostStreamBytes = 16 * kMiB;
constexpr int kMostProcesses = 256;
constexpr size_t kShortestFileId = 8;

// As on Jobe, what is no number counts as not given.
double NumberOr(const Json& parameters, const char* name, double usual) {
  double number = 0;
  const bool is_number = absl::SimpleAtod(TextOf(FieldOf(parameters, name)), &number);
  return is_number && std::isfinite(number) ? number : usual;
}

// Jobe's megabyte is 1,000 KiB. What is not positive means no limit, and gets the most.
int64_t BytesOf(double megabytes, int64_t least, int64_t most) {
  if (megabytes <= 0) return most;
  return static_cast<int64_t>(std::clamp<double>(megabytes * 1000 * kKiB, least, most));
}

absl::Status ReadLimits(const Json& parameters, RunSpec& spec) {
  const double seconds = NumberOr(parameters, "cputime", 5);
  if (seconds >= kMostSeconds + 1) {
    return Refuse("cputime exceeds maximum allowed on this Jobe server (", kMostSeconds, " secs)");
  }
  if (seconds <= 0) return Refuse("cputime must be more than 0");
  // Jobe leaves Java's memory to the JVM.
  const bool is_java = spec.commands->id == "java";
  const double megabytes = NumberOr(parameters, "memorylimit", spec.commands->usual_megabytes);
  spec.limits = {
      .time = absl::Seconds(std::max(seconds, 0.001)),
      .memory_bytes = BytesOf(is_java ? 0 : megabytes, kMiB, kMaxOwnTestMemoryBytes),
      .output_bytes = BytesOf(NumberOr(parameters, "streamsize", 2), 1, kMostStreamBytes),
      .wall = absl::Seconds(2 * seconds)};
  spec.disk_bytes = BytesOf(NumberOr(parameters, "disklimit", 20), kKiB, kMostDiskBytes);
  const double processes = is_java ? kMostProcesses : NumberOr(parameters, "numprocs", 30);
  spec.processes = static_cast<int>(std::clamp<double>(processes, 1, kMostProcesses));
  return absl::OkStatus();
}

absl::Status ReadWords(const Json& parameters, const char* name, std::string text, RunSpec& spec) {
  if (const Json& given = FieldOf(parameters, name); !given.is_null()) {
    text.clear();
    for (const Json& item : given) absl::StrAppend(&text, TextOf(item), " ");
  }
  if (std::ssize(text) > kMaxWordsBytes)
    return Refuse(name, " may have ", kMaxWordsBytes, " bytes at most");
  std::optional<Words> words = SplitArguments(text);
  if (!words || absl::StrContains(text, '\0'))
    return Refuse(name, " has an open quote, or a null character");
  spec.placeholders[absl::StrCat("{", name, "}")] = *std::move(words);
  return absl::OkStatus();
}

bool IsLegalSourceName(const std::string& name) {
  const auto is_reserved = [](char c) {
    return absl::ascii_iscntrl(c) || absl::StrContains(R"(<>:"/\|?*#[]@!$&'()+,;={}^~`)", c);
  };
  return IsPlainPath(name) && name[0] != '.' && name[0] != '-' &&
         std::ranges::none_of(name, is_reserved);
}

absl::Status ReadFileList(const Json& list, RunSpec& spec) {
  if (list.size() > kMaxOwnTestFiles)
    return Refuse("file_list may have ", kMaxOwnTestFiles, " files at most");
  const auto is_in_name = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("-_.", c);
  };
  for (const Json& file : list) {
    const bool is_pair = file.is_array() && (file.size() == 2 || file.size() == 3);
    const std::string id = is_pair ? TextOf(file[0]) : "";
    const std::string name = is_pair ? TextOf(file[1]) : "";
    if (id.size() < kShortestFileId || !std::ranges::all_of(id, absl::ascii_isalnum) ||
        !IsPlainPath(name) || !std::ranges::all_of(name, is_in_name))
      return Refuse("Invalid file specifier: ", TextOf(file));
    spec.files[name] = id;
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<RunSpec> ReadRunSpec(const Json& body, const LanguageRegistry& languages) {
  const Json& run = FieldOf(body, "run_spec");
  if (!run.is_object()) return Refuse("No run_spec attribute found in post data");
  for (const char* name : {"sourcecode", "language_id"}) {
    if (FieldOf(run, name).is_null())
      return Refuse("run_spec is missing the required attribute '", name, "'");
  }
  const std::string id = absl::AsciiStrToLower(TextOf(FieldOf(run, "language_id")));
  RunSpec spec{.language = FindInstalled(languages, id),
               .source = TextOf(FieldOf(run, "sourcecode")),
               .source_name = TextOf(FieldOf(run, "sourcefilename")),
               .input = TextOf(FieldOf(run, "input"))};
  const auto commands = std::ranges::find(AllCommands(), id, &Commands::id);
  if (spec.language == nullptr || commands == AllCommands().end())
    return Refuse("Language '", id, "' is not known");
  spec.commands = &*commands;

  const Json& parameters = FieldOf(run, "parameters");
  JUIZ_RETURN_IF_ERROR(ReadLimits(parameters, spec));
  JUIZ_RETURN_IF_ERROR(ReadWords(parameters, "compileargs", commands->usual_compileargs, spec));
  JUIZ_RETURN_IF_ERROR(
      ReadWords(parameters, "interpreterargs", commands->usual_interpreterargs, spec));
  JUIZ_RETURN_IF_ERROR(ReadWords(parameters, "linkargs", "", spec));
  JUIZ_RETURN_IF_ERROR(ReadWords(parameters, "runargs", "", spec));

  // Old versions of CodeRunner call every Java source prog.java.
  std::string& name = spec.source_name;
  if (name.empty() || name == "prog.java") {
    name = id == "java" ? NameJavaFile(spec.source) : commands->usual_file;
    if (!IsLegalSourceName(name)) name = "prog.java";
  }
  if (!IsLegalSourceName(name)) return Refuse("The sourcefilename for the run_spec is illegal");
  spec.placeholders["{source}"] = {name};
  JUIZ_RETURN_IF_ERROR(ReadWords(parameters, "main_class", name.substr(0, name.find('.')), spec));
  JUIZ_RETURN_IF_ERROR(ReadFileList(FieldOf(run, "file_list"), spec));
  return spec;
}

}  // namespace juiz::jobe
