#include "services/api/sandbox_fusion/request.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/queue/own_test.h"
#include "services/runner/program/sources.h"

namespace juiz::sandbox_fusion {
namespace {

constexpr double kUsualTimeoutSeconds = 10;

absl::Status Invalid(const char* field, absl::string_view fault) {
  return absl::InvalidArgumentError(absl::StrCat(field, " ", fault));
}

absl::StatusOr<double> ReadNumber(const Json& body, const char* field, double usual) {
  const Json& value = FieldOf(body, field);
  if (value.is_null()) return usual;
  double number = 0;
  if (absl::SimpleAtod(TextOf(value), &number) && std::isfinite(number)) return number;
  return Invalid(field, "must be a number");
}

absl::StatusOr<absl::Duration> ReadTimeout(const Json& body, const char* field) {
  JUIZ_ASSIGN_OR_RETURN(const double seconds, ReadNumber(body, field, kUsualTimeoutSeconds));
  if (seconds <= 0) return Invalid(field, "must be more than 0 seconds");
  return absl::Seconds(std::clamp<double>(seconds, 0.001, kMaxOwnTestWallSeconds));
}

absl::StatusOr<Limits> ReadLimits(const Json& body) {
  JUIZ_ASSIGN_OR_RETURN(const absl::Duration wall, ReadTimeout(body, "run_timeout"));
  JUIZ_ASSIGN_OR_RETURN(const double mib, ReadNumber(body, "memory_limit_MB", -1));
  const double bytes = std::clamp<double>(mib * kMiB, kMiB, kMaxOwnTestMemoryBytes);
  return Limits{.time = std::min(wall, absl::Seconds(kMaxOwnTestSeconds)),
                .memory_bytes = mib > 0 ? static_cast<int64_t>(bytes) : kMaxOwnTestMemoryBytes,
                .output_bytes = kMaxOwnTestOutputBytes,
                .wall = wall};
}

absl::StatusOr<const Language*> ReadLanguage(const Json& body, const LanguageRegistry& languages) {
  const std::string id = TextOf(FieldOf(body, "language"));
  Words offered;
  for (const Language& language : languages.supported()) {
    const Words ids = language.On(kPlatform).ids;
    if (std::ranges::count(ids, id) > 0) return &language;
    offered.insert(offered.end(), ids.begin(), ids.end());
  }
  return Invalid("language", absl::StrCat(Quoted(id), " is not offered; the languages are ",
                                          absl::StrJoin(offered, ", ")));
}

absl::StatusOr<std::string> ReadPath(const char* field, const std::string& given) {
  std::string path = std::filesystem::path(given).lexically_normal();
  if (IsPlainPath(path)) return path;
  return Invalid(field, absl::StrCat("has ", Quoted(given),
                                     ", which is not the path of a file in the working folder"));
}

// The input and the files, within the bounds of an own test.
absl::StatusOr<v1::OwnTest> ReadTest(const Json& body) {
  const Json& input = FieldOf(body, "stdin");
  if (!input.is_null() && !input.is_string()) return Invalid("stdin", "must be a string or null");
  const Json& files = FieldOf(body, "files");
  if (!files.is_null() && !files.is_object()) return Invalid("files", "must be an object");
  v1::OwnTest test;
  test.set_input(TextOf(input));
  for (const auto& [name, content] : files.items()) {
    if (content.is_null()) continue;
    v1::SourceFile& file = *test.add_files();
    JUIZ_ASSIGN_OR_RETURN(*file.mutable_name(), ReadPath("files", name));
    if (!content.is_string() || !absl::Base64Unescape(TextOf(content), file.mutable_content()))
      return Invalid("files", absl::StrCat("has ", Quoted(name), ", which is not in base 64"));
  }
  JUIZ_RETURN_IF_ERROR(CheckOwnTest(test));
  return test;
}

absl::Status AddFile(const v1::SourceFile& file, RunRequest& run) {
  for (const CodeFile& other : run.compile.companions) {
    if (!Clash(file.name(), other.name)) continue;
    return Invalid("files", absl::StrCat("cannot have both ", Quoted(other.name), " and ",
                                         Quoted(file.name())));
  }
  run.compile.companions.push_back({file.name(), Content(file.content())});
  run.invocation.files[file.name()] = InputFile::Of(Content(file.content()), /*verbatim=*/true);
  return absl::OkStatus();
}

absl::StatusOr<std::map<std::string, std::string>> ReadFetched(const Json& body) {
  const Json& names = FieldOf(body, "fetch_files");
  if ((!names.is_null() && !names.is_array()) || names.size() > kMaxOwnTestFiles ||
      !std::all_of(names.begin(), names.end(), std::mem_fn(&Json::is_string))) {
    return Invalid("fetch_files",
                   absl::StrCat("must be a list of at most ", kMaxOwnTestFiles, " paths"));
  }
  std::map<std::string, std::string> fetched;
  for (const Json& name : names) {
    JUIZ_ASSIGN_OR_RETURN(fetched[TextOf(name)], ReadPath("fetch_files", TextOf(name)));
  }
  return fetched;
}

absl::StatusOr<Code> ReadCode(const Json& body, const Language& language) {
  if (!FieldOf(body, "code").is_string()) return Invalid("code", "must be a string");
  v1::Source source;
  source.set_language(language.id);
  v1::SourceFile& file = *source.add_files();
  const std::string name = language.On(kPlatform).file;
  file.set_name(name.empty() ? "main" + language.extensions[0] : name);
  file.set_content(TextOf(FieldOf(body, "code")));
  JUIZ_ASSIGN_OR_RETURN(Code code, CodeCompiler::Admit(source));
  code.dialect = kPlatform;
  return code;
}

}  // namespace

absl::StatusOr<Request> ParseRequest(const Json& body, const LanguageRegistry& languages) {
  Request request;
  Invocation& invocation = request.run.invocation;
  JUIZ_ASSIGN_OR_RETURN(request.form.language, ReadLanguage(body, languages));
  JUIZ_ASSIGN_OR_RETURN(request.run.code, ReadCode(body, *request.form.language));
  JUIZ_ASSIGN_OR_RETURN(invocation.limits, ReadLimits(body));
  JUIZ_ASSIGN_OR_RETURN(request.timeouts, ReadTimeout(body, "compile_timeout"));
  request.timeouts += invocation.limits.wall_time();
  JUIZ_ASSIGN_OR_RETURN(const v1::OwnTest test, ReadTest(body));
  invocation.input = InputFile::Of(Content(test.input()), /*verbatim=*/true);
  for (const v1::SourceFile& file : test.files()) JUIZ_RETURN_IF_ERROR(AddFile(file, request.run));
  JUIZ_ASSIGN_OR_RETURN(request.form.fetched, ReadFetched(body));
  for (const auto& [name, path] : request.form.fetched) invocation.collect.push_back(path);
  return request;
}

}  // namespace juiz::sandbox_fusion
