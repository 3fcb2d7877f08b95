#include "services/schema/generate/generator.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/str_cat.h"
#include "services/base/digest.h"
#include "services/schema/coverage.h"
#include "tests/schema/formats.h"

namespace juiz::schema {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

void Count(Coverage& coverage, absl::string_view text) {
  StringSource source(text);
  std::string wire;
  coverage.Add(source, wire);
}

TEST(Generator, MakesValidInputsOfEverySizeWithinTheBudget) {
  constexpr int64_t kBudget = 20'000;
  for (const std::string& name : FormatNames()) {
    const auto schema = Format(name);
    Generator generator(schema->input(), {.max_bytes = kBudget});
    std::set<std::string> different;
    for (int seed = 0; seed <= 200; ++seed) {
      const absl::StatusOr<std::string> text = generator.Generate(seed, seed / 2);
      ASSERT_TRUE(text.ok()) << name << " " << seed << ": " << text.status();
      EXPECT_EQ(Objection(schema->input(), *text), "") << name << " " << seed;
      EXPECT_LE(text->size(), seed < 2 ? 500 : kBudget) << name << " " << seed;
      different.insert(*text);
    }
    EXPECT_GT(different.size(), 100) << name;
  }
}

// A change to the generator changes these; a change of compiler or machine must not.
TEST(Generator, GivesOneSeedOneInputEverywhere) {
  const auto digest = [](absl::string_view name) {
    const auto schema = Format(name);
    Generator generator(schema->input(), {.max_bytes = 20'000});
    std::string texts;
    for (int size = 0; size <= kMaxSize; size += 2) texts += Must(generator.Generate(7, size));
    EXPECT_EQ(Must(generator.Generate(7, 30)),
              Must(Generator(schema->input(), {.max_bytes = 20'000}).Generate(7, 30)));
    return Digest(texts).substr(0, 12);
  };
  EXPECT_EQ(digest("visita"), "591fa71d311e");
  EXPECT_EQ(digest("sobe_desce"), "f8756807fb56");
  EXPECT_EQ(digest("ConnectedGraph"), "8cad2e08865d");
  EXPECT_EQ(digest("Points"), "c8652100dcbf");
  EXPECT_EQ(digest("Sentences"), "95fc2ffa4a58");
}

TEST(Generator, ReachesEveryBound) {
  for (const char* name : {"bits", "gomoku", "pulosapo", "visita", "zip", "Area", "Operations",
                           "Words", "Sentences"}) {
    const auto schema = Format(name);
    Generator generator(schema->input(), {.max_count = 100});
    Coverage coverage(schema->input());
    for (int seed = 0; seed < 90; ++seed)
      Count(coverage, Must(generator.Generate(seed, seed % 3 * 50)));
    EXPECT_THAT(coverage.Gaps(), IsEmpty()) << name;
  }
}

TEST(Generator, VariesTheShapesOfTrees) {
  const auto schema = Format("visita");
  Generator generator(schema->input());
  std::set<std::string> shapes;
  for (int seed = 0; seed < 100; ++seed) {
    const std::vector<int64_t> numbers = Numbers(Must(generator.Generate(seed, 50)));
    if (numbers[0] < 20) continue;
    std::vector<int> degrees(numbers[0] + 1);
    bool ascending = true;
    for (size_t i = 3; i < numbers.size(); i += 3) {
      ++degrees[numbers[i]];
      ++degrees[numbers[i + 1]];
      ascending = ascending && numbers[i] < numbers[i + 1];
    }
    const int most = std::ranges::max(degrees);
    const char* other = most == numbers[0] - 1 ? "star" : "other";
    shapes.insert(absl::StrCat(most == 2 ? "path" : other, ascending ? " in order" : ""));
  }
  EXPECT_THAT(shapes, ElementsAre("other", "other in order", "path", "path in order", "star",
                                  "star in order"));
}

TEST(Generator, VariesCountsAndValuesApart) {
  const auto schema = Must(LoadInput(R"(<<"#v", "v">>
      repeated int32 v = 1 [{min_count: "2" max_count: "1000" min: "1" max: "1e9"}];)"));
  Generator generator(schema->input());
  std::set<std::string> kinds;
  for (int seed = 0; seed < 400; ++seed) {
    std::vector<int64_t> v = Numbers(Must(generator.Generate(seed, seed % 2 ? 10 : kMaxSize)));
    v.erase(v.begin());
    const auto [least, most] = std::ranges::minmax(v);
    if (v.size() < 6 && least > 100'000'000) kinds.insert("few and large");
    if (v.size() < 1000) continue;
    if (least == 1'000'000'000) kinds.insert("maxima");
    if (most > least && most - least < 20) kinds.insert("narrow");
    if (most - least > 1'000'000 && std::ranges::is_sorted(v)) kinds.insert("sorted");
    if (most - least > 1'000'000 && std::ranges::is_sorted(v, std::greater()))
      kinds.insert("reversed");
  }
  EXPECT_THAT(kinds, ElementsAre("few and large", "maxima", "narrow", "reversed", "sorted"));
}

TEST(Generator, SomeSeedsGiveNumbersThatFoolASquareRoot) {
  const auto schema = Must(LoadInput(R"(<<"n">> int64 n = 1 [{min: "1" max: "1e18"}];)"));
  Generator generator(schema->input());
  EXPECT_TRUE(generator.HasRoundedNumbers());
  EXPECT_FALSE(Generator(Format("Coprime")->input()).HasRoundedNumbers());
  // For the root of n, and for that of 8n + 1, which finds a triangular number.
  for (const int64_t factor : {1, 8}) {
    int too_high = 0;
    for (int i = 0; i < 200; ++i) {
      const int64_t n = Numbers(Must(generator.Generate(kFirstRoundingSeed + i, kMaxSize)))[0];
      const int64_t square = factor * n + factor / 8;
      const auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(square)));
      too_high += root * root > square;
    }
    EXPECT_GE(too_high, 5) << factor;
  }
}

TEST(Generator, SomeSeedsGiveWholeDecimalsWhereTheyFit) {
  const auto schema = Must(LoadInput(R"(<<"x p">> double x = 1 [{min: "0.5" max: "99.5"}];
      double p = 2 [{min: "0.1" max: "0.9" decimals: 1}];)"));
  Generator generator(schema->input());
  EXPECT_TRUE(generator.HasRoundedNumbers());
  for (int i = 0; i < 20; ++i) {
    EXPECT_THAT(Must(generator.Generate(kFirstRoundingSeed + i, 5 * i)),
                testing::MatchesRegex("[1-9][0-9]? 0[.][1-9]\n"));
  }
}

TEST(Generator, BuildsLargeDenseListsDirectly) {
  const auto schema = Must(LoadInput(R"(<<"v">>
      repeated int32 v = 1 [{count: "1e5" min: "1" max: "1e5" distinct: true}];)"));
  for (int seed = 0; seed < 4; ++seed) {
    EXPECT_EQ(Numbers(Must(Generator(schema->input()).Generate(seed, 0))).size(), 100'000);
  }
}

TEST(Generator, NamesTheRuleThatCannotBeMet) {
  for (const auto& [body, message] : {
           std::pair(R"(<<"a">> require = "a * a == 2"; int32 a = 1;)", "a * a == 2"),
           {R"(<<"v">> repeated bool v = 1 [{count: "3" distinct: true}];)",
            "v has too few distinct values"},
           {R"(<<"a b">> int32 a = 1 [{min: "5"}]; int32 b = 2 [{min: "a" max: "4"}];)",
            "b has no value within its bounds"},
           {R"(<<"v">> repeated int32 v = 1 [{count: "1e9"}];)",
            "v takes more text than an input may have"},
           {R"(<<"v">> require = "sum(v) < 3"; repeated int32 v = 1 [{count: "3" min: "1"}];)",
            "sum(v) < 3"},
       }) {
    const absl::Status status = Generator(Must(LoadInput(body))->input()).Generate(1, 50).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kFailedPrecondition) << body;
    EXPECT_THAT(std::string(status.message()), HasSubstr(message));
  }
}

TEST(Coverage, NamesTheBoundsThatNoValidInputReaches) {
  const auto schema = Format("visita");
  Coverage first(schema->input());
  Coverage second(schema->input());
  EXPECT_THAT(first.Gaps(), IsEmpty());
  Count(first, "3 1 2\n1 2 99\n3 1 1\n");
  Count(first, "2 2 1\n2 2 100\n");  // Not a tree.
  Count(second, "4 3 1\n1 2 5\n2 3 5\n3 4 5\n");
  first.Merge(second);
  EXPECT_THAT(first.Gaps(), ElementsAre("no test has cities = 2; the smallest is 3",
                                        "no test has cities = 10000; the largest is 4",
                                        "no test has origin = cities; the nearest is 1 away",
                                        "no test has destination = cities; the nearest is 1 away",
                                        "no test has roads.length = 100; the largest is 99"));
}

TEST(Coverage, CoversCountsLengthsChoicesAndLimits) {
  const auto schema = Must(LoadInput(R"(<<"#v w side", "v[]", "op">> require = "sum(v) <= 10";
      repeated int32 v = 1 [{max_count: "3"}]; string w = 2 [{min_length: "1"}]; Side side = 3;
      oneof op { int32 add = 4 [tag = "+"]; int32 take = 5 [tag = "-"]; }
      enum Side { LEFT = 0 [word = "L"]; RIGHT = 1 [word = "R"]; })"));
  Coverage coverage(schema->input());
  Count(coverage, "2 ab L\n3\n4\n+ 1\n");
  EXPECT_THAT(
      coverage.Gaps(),
      ElementsAre("no test has #v = 3; the largest is 2", "no test has #w = 1; the smallest is 2",
                  R"(no test has side = "R")", "no test has any take",
                  "no test is at the limit of sum(v) <= 10; the nearest is 3 away"));
}

}  // namespace
}  // namespace juiz::schema
