#include "services/judge/json_value.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "plugins/sdk/random.h"

namespace juiz {
namespace {

TEST(JsonValue, TellsJsonFromOtherText) {
  for (const char* text : {"1", " [ ] \r\n", "{}", R"({"a": [1, {"b": null}], "": "\"\\"})",
                           "-0.5e+3", "[NaN, -Infinity]", "1e999"})
    EXPECT_TRUE(IsJson(text)) << text;
  for (const char* text : {"", "1 2", "[1,]", "[,1]", "[1 2]", "[1", "{1: 2}", R"({"a"})", "]",
                           "True", "'a'", R"("a)", R"("a\")", R"({"a)", "(1, 2)", "0x10", "[1}"})
    EXPECT_FALSE(IsJson(text)) << text;
  EXPECT_TRUE(IsJson(std::string(1000, '[') + std::string(1000, ']')));
  EXPECT_FALSE(IsJson(std::string(1'000'000, '[') + std::string(1'000'000, ']')));
}

TEST(JsonValue, ComparesByValue) {
  const std::string large(400, '9');
  const struct {
    std::string a;
    std::string b;
    bool same;
  } cases[] = {{"1", "1.0", true},
               {"100", "1e2", true},
               {"0", "-0.0", true},
               {"0.1", "0.10000000000000001", true},
               {"0.3", "0.30000000000000004", false},
               {"9007199254740993", "9007199254740992", false},
               {"9007199254740993", "9007199254740992.0", false},
               {large, large, true},
               {large + "1", large + "2", false},
               {"1", "true", false},
               {"1", R"("1")", false},
               {"null", "[]", false},
               {"NaN", "NaN", true},
               {R"("ação 😀")", R"("a\u00e7\u00e3o \ud83d\ude00")", true},
               {R"("a")", R"("A")", false},
               {"[1,[2]]", "[ 1, [ 2 ] ]\n", true},
               {"[1,2]", "[2,1]", false},
               {"[1]", "[1,1]", false},
               {"[[]]", "[]", false},
               {R"({"a":1,"b":[2]})", R"({"b":[2.0],"\u0061":1})", true},
               {R"({"a":1})", R"({"a":1,"b":1})", false},
               {"{}", "[]", false}};
  for (const auto& [a, b, same] : cases) {
    EXPECT_EQ(IsSameJson({}, a, b), same) << a << " " << b;
    EXPECT_EQ(IsSameJson({}, b, a), same) << b << " " << a;
  }
}

TEST(JsonValue, FollowsTheToleranceAndTheCase) {
  const Comparison rules{.ignore_case = true, .absolute_tolerance = 1e-6};
  EXPECT_TRUE(IsSameJson(rules, R"({"x": [0.3, "YES"]})", R"({"x": [0.3000004, "yes"]})"));
  EXPECT_FALSE(IsSameJson(rules, "[0.3]", "[0.300002]"));
  EXPECT_FALSE(IsSameJson(rules, R"("0.3")", R"("0.3000004")"));
  EXPECT_FALSE(IsSameJson(rules, R"({"x": 1})", R"({"X": 1})"));
}

TEST(JsonValue, AgreesWithALibraryOnRandomText) {
  const char* const pieces[] = {"[", "[",       "]",      "]",  "{",    "}",    ",",
                                ":", R"("a":)", R"("b")", "1 ", "2.0 ", "null "};
  sdk::Random random(1);
  std::vector<std::string> values;
  for (int round = 0; round < 100'000; ++round) {
    std::string text;
    for (int64_t left = random.Between(1, 8); left > 0; --left)
      text += pieces[random.Between(0, static_cast<int>(std::size(pieces)) - 1)];
    ASSERT_EQ(IsJson(text), nlohmann::json::accept(text)) << text;
    if (IsJson(text) && text.size() > 4 && values.size() < 120) values.push_back(text);
  }
  ASSERT_EQ(values.size(), 120);
  for (const std::string& a : values) {
    for (const std::string& b : values)
      ASSERT_EQ(IsSameJson({}, a, b), nlohmann::json::parse(a) == nlohmann::json::parse(b))
          << a << b;
  }
}

}  // namespace
}  // namespace juiz
