// gen/GEN, in which each command and each "#COPY:" is a test, and "#ST: points" starts a subtask.

#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/base/package_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/cms/parts.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz::cms {

absl::StatusOr<GenFile> ReadGenFile(const Package& package, std::vector<std::string>& notices) {
  JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadText(package, "gen/GEN"));
  GenFile gen;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::pair<absl::string_view, absl::string_view> parts =
        absl::StrSplit(line, absl::MaxSplits('#', 1));
    const absl::string_view command = absl::StripAsciiWhitespace(parts.first);
    absl::string_view comment = absl::StripAsciiWhitespace(parts.second);
    const bool copies = absl::ConsumePrefix(&comment, "COPY:");
    const bool starts_subtask = !copies && absl::ConsumePrefix(&comment, "ST:");
    if (!command.empty() && (copies || starts_subtask)) {
      AddNotice(notices, absl::StrCat("gen/GEN: ", Quoted(line),
                                      " counts as one test and no more; CMS would refuse it"));
    }
    if (!command.empty() || copies) {
      gen.tests.push_back(
          {std::string(command.empty() ? absl::StripAsciiWhitespace(comment) : command),
           command.empty(), gen.subtask_points.size()});
      if (gen.tests.size() > kMaxPackageFiles)
        return Refuse("gen/GEN has more tests than a package can hold");
    } else if (starts_subtask) {
      int points = 0;
      if (!absl::SimpleAtoi(comment, &points)) {
        return Refuse("gen/GEN: ", Quoted(line), " gives no whole number of points");
      }
      if (gen.subtask_points.empty() && !gen.tests.empty()) {
        return Refuse("gen/GEN: a test comes before the first subtask");
      }
      gen.subtask_points.push_back(points);
    }
  }
  const double total = std::accumulate(gen.subtask_points.begin(), gen.subtask_points.end(), 0.0);
  if (!gen.subtask_points.empty() && total != kFullScore) {
    notices.push_back(absl::StrCat("gen/GEN: the subtasks are worth ", total,
                                   " points, and CMS would refuse any sum but 100"));
  }
  return gen;
}

}  // namespace juiz::cms
