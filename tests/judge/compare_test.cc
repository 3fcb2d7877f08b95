#include "services/judge/compare.h"

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "plugins/sdk/random.h"
#include "services/blob/spool.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

// "same", or "line: expected | actual".
std::string Compare(const Content& answer, const Content& output) {
  const std::optional<v1::Difference> d = Must(CompareLines(answer, output));
  if (!d) return "same";
  return absl::StrCat(d->line(), ": ", d->has_expected() ? d->expected() : "none", " | ",
                      d->has_actual() ? d->actual() : "none");
}

TEST(CompareLines, FindsTheFirstDifferingLine) {
  const struct {
    const char* answer;
    const char* output;
    const char* result;
  } cases[] = {
      {"1 2\n", " 1\t 2 \r\n\n\n", "same"},
      {"\xEF\xBB\xBF"
       "1\r\n2",
       "1\n2\n", "same"},
      {"", "\n \n", "same"},
      {"Lia\n", "lia\n", "1: Lia | lia"},
      {"12\n", "1 2\n", "1: 12 | 1 2"},
      {"12\n", "1", "1: 12 | 1"},
      {"1 2\n", "1\n2\n", "1: 1 2 | 1"},
      {"1\n\n2\n", "1\n2\n", "2:  | 2"},
      {"1\n2\n", "1\n", "2: 2 | none"},
      {"1\n2\n", "1", "2: 2 | none"},
      {"1\n", "1\n\n\nx\n", "4: none | x"},
      {"1\n", "", "1: 1 | none"},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(Compare(Content(c.answer), Content(c.output)), c.result) << c.answer << c.output;
  }
}

TEST(CompareLines, QuotesOnlyPartOfALongLineOfALargeFile) {
  const TempDir folder = Must(TempDir::Create());
  const auto spooled = [&](const char* middle) {
    Spool spool(folder.path(), 1 << 30);
    const std::string side(1'000'000, 'x');
    Must(spool.Write(absl::StrCat("first\n", side, middle, side, "\n")));
    return spool.Take();
  };
  const auto shown = [](const char* middle) {
    return absl::StrCat("...", std::string(60, 'x'), middle, std::string(59, 'x'), "...");
  };
  EXPECT_EQ(Compare(spooled(" "), spooled("  \t")), "same");
  EXPECT_EQ(Compare(spooled("a"), spooled("b")),
            absl::StrCat("2: ", shown("a"), " | ", shown("b")));
}

TEST(CompareLines, AgreesWithSplittingEveryLine) {
  const auto split = [](const std::string& text) {
    std::vector<std::vector<std::string>> lines;
    for (const absl::string_view line : absl::StrSplit(text, '\n')) {
      lines.push_back(absl::StrSplit(line, absl::ByAnyChar(" \r"), absl::SkipEmpty()));
    }
    while (!lines.empty() && lines.back().empty()) lines.pop_back();
    return lines;
  };
  sdk::Random random(1);
  const auto text = [&] {
    std::string made(random.Between(0, 6), ' ');
    for (char& c : made) c = "aab \n\r"[random.Between(0, 5)];
    return made;
  };
  for (int i = 0; i < 50'000; ++i) {
    const std::string answer = text();
    const std::string output = text();
    ASSERT_EQ(Compare(Content(answer), Content(output)) == "same", split(answer) == split(output))
        << testing::PrintToString(answer) << testing::PrintToString(output);
  }
}

}  // namespace
}  // namespace juiz
