#include "services/schema/shrink/shrinker.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/schema/generate/generator.h"
#include "tests/schema/formats.h"

namespace juiz::schema {
namespace {

using Fails = std::function<bool(const std::string&)>;

struct Outcome {
  std::string text;
  int trials = 0;
  int64_t bytes = 0;
};

// Holds each candidate to all that the shrinker promises.
Outcome Shrink(const Plan& plan, const std::string& text, const Fails& fails, size_t slots = 2) {
  const auto shrinker = Must(Shrinker::Create(plan, text));
  Outcome outcome;
  std::set<size_t> offered;
  while (!shrinker->done()) {
    const std::vector<std::string> batch = shrinker->Next(slots);
    for (const std::string& candidate : batch) {
      EXPECT_EQ(Objection(plan, candidate), "") << candidate;
      EXPECT_TRUE(offered.insert(std::hash<std::string>()(candidate)).second) << candidate;
      EXPECT_LE(candidate.size(), shrinker->best().size());
      ++outcome.trials;
      outcome.bytes += std::ssize(candidate);
    }
    const auto failing = std::ranges::find_if(batch, fails);
    if (failing != batch.end()) shrinker->Accept(failing - batch.begin());
  }
  outcome.text = shrinker->best();
  return outcome;
}

// Shrinks each of the first few generated inputs that fail.
std::vector<Outcome> ShrinkSome(absl::string_view format, int size, const Fails& fails) {
  const auto schema = Format(format);
  Generator generator(schema->input());
  std::vector<Outcome> outcomes;
  for (int seed = 0; seed < 2000 && outcomes.size() < 4; ++seed) {
    const std::string text = Must(generator.Generate(seed, size));
    if (fails(text)) outcomes.push_back(Shrink(schema->input(), text, fails));
  }
  EXPECT_EQ(outcomes.size(), 4) << format;
  return outcomes;
}

void ExpectShrinksTo(absl::string_view format, int size, const Fails& fails,
                     absl::string_view smallest) {
  for (const Outcome& outcome : ShrinkSome(format, size, fails)) {
    EXPECT_EQ(outcome.text, smallest) << format;
    EXPECT_LT(outcome.trials, 400) << format;
  }
}

Fails OfNumbers(const std::function<bool(const std::vector<int64_t>&)>& fails) {
  return [fails](const std::string& text) { return fails(Numbers(text)); };
}

TEST(Shrinker, OffersOnlyValidNewAndSmallerInputsAndEnds) {
  for (const std::string& name : FormatNames()) {
    SCOPED_TRACE(name);
    const auto schema = Format(name);
    Generator generator(schema->input(), {.max_bytes = 600});
    for (int seed = 0; seed < 3; ++seed) {
      const std::string text = Must(generator.Generate(seed, 10 + 10 * seed));
      // A caller who accepts at a whim, and keeps a third of the text.
      int accepted = 0;
      const auto whim = [&](const std::string& candidate) {
        return 3 * candidate.size() >= text.size() &&
               std::accumulate(candidate.begin(), candidate.end(), seed) % 5 == 0 &&
               ++accepted < 30;
      };
      Shrink(schema->input(), text, whim, 1 + seed);
      const Outcome always = Shrink(schema->input(), text, [](const std::string&) { return true; });
      EXPECT_LE(always.text.size(), name == "gomoku" ? 450 : 72) << always.text;
    }
  }
}

TEST(Shrinker, KeepsTheGivenTextIfNothingElseFails) {
  const auto never = [](const std::string&) { return false; };
  EXPECT_EQ(Shrink(Format("bits")->input(), "\xEF\xBB\xBF 7  3\r\n", never).text,
            "\xEF\xBB\xBF 7  3\r\n");
}

TEST(Shrinker, RefusesWhatItCannotShrink) {
  const auto schema = Format("bits");
  EXPECT_EQ(Shrinker::Create(schema->input(), "1 3\n").status().message(),
            "line 1: k is 3, at most 2 (n + 1)");
  EXPECT_EQ(
      Shrinker::Create(schema->input(), std::string(Shrinker::kMaxBytes + 1, ' ')).status().code(),
      absl::StatusCode::kResourceExhausted);
}

TEST(Shrinker, LowersNumbersAloneAndTogether) {
  ExpectShrinksTo("bits", 100, OfNumbers([](auto& v) { return v[1] <= v[0]; }), "1 1\n");
  ExpectShrinksTo("bits", 100, OfNumbers([](auto& v) { return v[0] >= 631; }), "631 1\n");
  ExpectShrinksTo("bits", 100, OfNumbers([](auto& v) { return v[0] == v[1] + 1 && v[1] > 30; }),
                  "32 31\n");
  ExpectShrinksTo("zip", 100, OfNumbers([](auto& v) { return v[0] == v[1] + 1 && v[2] == v[3]; }),
                  "2\n1\n1\n1\n");
}

TEST(Shrinker, ContractsALargeTree) {
  // As a solution fails that takes roads one way, on a trip of two roads or more.
  const Fails fails = OfNumbers([](const std::vector<int64_t>& v) {
    std::vector<std::vector<int64_t>> next(v[0] + 1);
    for (size_t i = 3; i < v.size(); i += 3) {
      if (std::minmax(v[i], v[i + 1]) == std::minmax(v[1], v[2])) return false;
      next[v[i]].push_back(v[i + 1]);
    }
    std::vector<int64_t> reached = {v[1]};
    for (size_t i = 0; i < reached.size(); ++i) {
      const std::vector<int64_t>& more = next[reached[i]];
      reached.insert(reached.end(), more.begin(), more.end());
    }
    return std::ranges::count(reached, v[2]) == 0;
  });
  for (const Outcome& outcome : ShrinkSome("visita", kMaxSize, fails)) {
    EXPECT_EQ(Numbers(outcome.text)[0], 3);
    EXPECT_LT(outcome.trials, 150);
  }
}

TEST(Shrinker, ClearsABoardButForFiveStones) {
  const Fails fails = OfNumbers([](const std::vector<int64_t>& v) {
    for (int cell = 0; cell < 11 * 15; ++cell) {
      int run = 0;
      while (cell % 15 >= 4 && run < 5 && v[cell + 14 * run] == 2) ++run;
      if (run == 5) return true;
    }
    return false;
  });
  for (const Outcome& outcome : ShrinkSome("gomoku", 50, fails)) {
    EXPECT_EQ(std::ranges::count(Numbers(outcome.text), 0), 220);
    EXPECT_LT(outcome.trials, 250);
  }
}

TEST(Shrinker, TakesALongGameDownInAFewPassesOverIt) {
  std::string text = "1\n1000 2 200000\n3 50\n60 7\n";
  for (int roll = 0; roll < 200'000; ++roll) absl::StrAppend(&text, 1 + roll % 7 * 5 % 6, "\n");
  // As a solution fails that plays on after a win.
  const Fails fails = OfNumbers([](const std::vector<int64_t>& v) {
    std::vector<int64_t> squares(v[1], 1);
    std::vector<int64_t> jumps(101);
    std::iota(jumps.begin(), jumps.end(), 0);
    for (int64_t i = 0; i < v[2]; ++i) jumps[v[4 + 2 * i]] = v[5 + 2 * i];
    for (int64_t roll = 0; roll + 1 < v[3]; ++roll) {
      int64_t& square = squares[roll % v[1]];
      square = jumps[std::min<int64_t>(square + v[4 + 2 * v[2] + roll], 100)];
      if (square == 100) return true;
    }
    return false;
  });
  ASSERT_TRUE(fails(text));
  const Outcome outcome = Shrink(Format("sobe_desce")->input(), text, fails);
  EXPECT_LE(std::ranges::count(outcome.text, '\n'), 16) << outcome.text;
  EXPECT_LT(outcome.bytes, 20 * text.size());
}

TEST(Shrinker, MeetsRulesThatTheGivenTextNeedNot) {
  const auto always = [](const std::string&) { return true; };
  EXPECT_EQ(
      Shrink(Format("sobe_desce")->input(), "2\n4 0 1\n3\n2 2 2\n9 30\n40 8\n6\n6\n", always).text,
      "1\n1 1 1\n1 2\n1\n");
}

TEST(Shrinker, KeepsDependentFieldsConsistent) {
  const auto inverted = [](auto& v) { return !std::is_sorted(v.begin() + 1, v.end()); };
  ExpectShrinksTo("Permutation", 50, OfNumbers(inverted), "2\n2 1\n");
  ExpectShrinksTo("Parents", 50, OfNumbers([](auto& v) {
                    return *std::max_element(v.begin() + v[0], v.end()) > 99;
                  }),
                  "2\n1\n0 100\n");
  ExpectShrinksTo("ConnectedGraph", 35, OfNumbers([](auto& v) { return v[1] >= v[0]; }),
                  "3 3\n1 2\n1 3\n2 3\n");
  ExpectShrinksTo("DistinctPairs", 60, OfNumbers([](auto& v) { return v[1] >= 2; }),
                  "3 2\n1 2\n1 3\n");
  ExpectShrinksTo("StatedTotal", 60, OfNumbers([](auto& v) { return v[0] > 1 && v[2] > 40; }),
                  "2 42\n41 1\n");
  ExpectShrinksTo("SumOverCases", 60, OfNumbers([](auto& v) { return v[2] == 3; }),
                  "1\n3 3\n1 1 1\n");
  ExpectShrinksTo("Matrix", 25, OfNumbers([](auto& v) { return v[0] > 1 && v.back() < -6; }),
                  "2 1\n0\n-7\n");
}

TEST(Shrinker, ShortensWordsAndGrids) {
  const auto holds = [](const char* part) {
    return [part](const std::string& text) { return absl::StrContains(text, part); };
  };
  ExpectShrinksTo("Area", 60, holds("X.X"), "1 3\nX.X\n");
  ExpectShrinksTo("Sentences", 40, holds("b c"), "1\nb c\n");
  ExpectShrinksTo("Operations", 40, holds("?"), "1\n? 0 0\n");
}

}  // namespace
}  // namespace juiz::schema
