// BOCA's packages: input/ and output/, and a script for each language in limits/ and compare/.

#include "services/problem/importer.h"

#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/boca/parts.h"
#include "services/problem/formats/formats.h"
#include "services/problem/formats/group_builder.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"

namespace juiz::boca {
namespace {

// As in PHP's files of settings, a semicolon outside quotes starts a comment.
absl::string_view WithoutComment(absl::string_view line) {
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '"') quoted = !quoted;
    if (line[i] == ';' && !quoted) return line.substr(0, i);
  }
  return line;
}

absl::Status ReadInfo(const Package& package, Problem& problem) {
  JUIZ_ASSIGN_OR_RETURN(const std::string info, ReadText(package, "description/problem.info"));
  for (const absl::string_view line : absl::StrSplit(info, '\n')) {
    const std::pair<absl::string_view, absl::string_view> entry =
        absl::StrSplit(WithoutComment(line), absl::MaxSplits('=', 1));
    const absl::string_view key = absl::StripAsciiWhitespace(entry.first);
    const absl::string_view value =
        absl::StripSuffix(absl::StripPrefix(absl::StripAsciiWhitespace(entry.second), "\""), "\"");
    if (value.empty()) continue;
    if (key == "fullname") {
      problem.title = std::string(value);
    } else if (key == "basename") {
      problem.submission_name = Printable(value);
    } else {
      problem.notices.push_back(
          absl::StrCat("description/problem.info: the key ", Quoted(key), " is passed over"));
    }
  }
  return absl::OkStatus();
}

// BOCA has no notion of an interactor, so juries put one into their run scripts.
absl::Status CheckNotInteractive(const Package& package) {
  for (const auto& [path, file] : package) {
    bool interactive = absl::StartsWith(path, "interactor");
    if (absl::StartsWith(path, "run/")) {
      JUIZ_ASSIGN_OR_RETURN(const std::string script, ReadText(package, path));
      interactive = absl::StrContains(script, "interactor") || absl::StrContains(script, "mkfifo");
    }
    if (interactive) return Unsupported(path, ": interactive BOCA problems are not supported");
  }
  return absl::OkStatus();
}

absl::Status AddInputs(const Package& package, Problem& problem) {
  // BOCA goes on after a presentation error, and any other failure then takes its place.
  GroupBuilder builder(problem, {.max_score = kFullScore,
                                 .verdict_rule = Group::VerdictRule::kWorstFailure,
                                 .stop_on_failure = true});
  Words unused;
  // They are in the order of their names' bytes, as in BOCA: 1, 10, 2.
  for (const std::string& input : EntriesOf(package, "input/")) {
    const std::string name(NameOf(input));
    if (name.empty() || name[0] == '.') {
      if (name.empty() || (package.contains("output/" + name) && !IsLitter(name)))
        unused.push_back(input);
      continue;
    }
    if (ExtensionOf(name) == ".link") {
      return Refuse(
          input,
          ": links to files on BOCA's own machine are not supported; put the file in its place");
    }
    if (!package.contains(kUnfinishedMark))
      JUIZ_RETURN_IF_ERROR(NeedFile(package, "output/" + name).status());
    const PackageFile* answer = FindFile(package, "output/" + name);
    builder.AddTest(GroupBuilder::kRoot, {.name = name}, FindFile(package, input), answer);
  }
  for (const std::string& answer : EntriesOf(package, "output/")) {
    const std::string name(NameOf(answer));
    if (!name.starts_with('.') && !package.contains("input/" + name)) unused.push_back(answer);
  }
  if (!unused.empty()) {
    problem.notices.push_back(absl::StrCat(
        "folders, hidden files and answers with no input are passed over: ", unused.size(),
        ", such as ", unused[0]));
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace juiz::boca

namespace juiz {

absl::Status ImportBoca(const Package& package, const LanguageRegistry& languages,
                        Problem& problem) {
  problem.format = "BOCA";
  problem.dialect = "boca";
  problem.extra_wall_time = absl::Seconds(30);
  JUIZ_RETURN_IF_ERROR(boca::ReadInfo(package, problem));
  JUIZ_RETURN_IF_ERROR(boca::CheckNotInteractive(package));
  JUIZ_RETURN_IF_ERROR(boca::ReadScripts(package, languages, problem));
  boca::ReadRules(package, languages, problem);
  return boca::AddInputs(package, problem);
}

}  // namespace juiz
