// From text: every layout, and every way in which an input can be wrong.

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "services/schema/parser.h"
#include "tests/schema/messages.h"
#include "tests/schema/schemas.h"
#include "tests/support/support.h"

namespace juiz::schema {
namespace {

TEST(Layouts, ReadAndWriteAsProtobufDoes) {
  for (const Example& example : Examples()) {
    SCOPED_TRACE(example.name);
    const auto schema = Must(LoadInput(example.body));
    Messages messages(*schema);
    const std::string wire = messages.Serialize(example.message);
    EXPECT_EQ(messages.Describe(Must(ParseText(schema->input(), example.text))),
              messages.Describe(wire));
    EXPECT_EQ(Must(PrintWire(schema->input(), wire)), example.text);
    EXPECT_EQ(Must(PrintWire(schema->output(), wire)), example.text);
  }
}

TEST(Layouts, PrintNumbersOfEveryLengthOverManyBlocks) {
  const auto schema = Must(LoadInput(R"(<<"'Case' @ v[]">> repeated int64 v = 1;)"));
  std::string text;
  for (int line = 0; line < 40'000;) {
    for (int64_t power = 1; power < INT64_MAX / 10; power *= 10) {
      for (const int64_t value : {power - 1, power, power + line, -power}) {
        absl::StrAppend(&text, "Case ", ++line, " ", value, "\n");
      }
    }
  }
  EXPECT_TRUE(Must(PrintWire(schema->output(), Must(ParseText(schema->input(), text)))) == text);
}

TEST(Layouts, IgnoreWhiteSpaceAndPieces) {
  for (const Example& example : Examples()) {
    const auto schema = Must(LoadInput(example.body));
    const std::string clean = example.text;
    const std::string wire = Must(ParseText(schema->input(), clean));
    for (const std::string& text : {clean, absl::StrReplaceAll(clean, {{"\n", "\r\n"}}),
                                    absl::StrReplaceAll(clean, {{" ", " \t "}, {"\n", " \n\n\t"}}),
                                    "\n " + clean, std::string(absl::StripSuffix(clean, "\n"))}) {
      for (size_t piece = 1; piece <= text.size(); ++piece) {
        EXPECT_EQ(ParseText(schema->input(), text, piece).value_or("refused"), wire) << text;
      }
    }
  }
}

struct Reading {
  const char* text;
  const char* violation;  // Empty for a valid text.
};

void ExpectReadings(absl::string_view body, std::initializer_list<Reading> readings) {
  const auto schema = Must(LoadInput(body));
  for (const auto& [text, violation] : readings) {
    for (const size_t piece : {1, 3, 1000}) {
      EXPECT_EQ(std::string(ParseText(schema->input(), text, piece).status().message()), violation)
          << text;
    }
  }
}

TEST(Violations, OfIntegers) {
  ExpectReadings(R"(<<"a b c">> int32 a = 1; uint64 b = 2; bool c = 3;)",
                 {{"2147483648 0 0", "line 1: a is 2147483648, at most 2147483647"},
                  {"-2147483649 0 0", "line 1: a is -2147483649, at least -2147483648"},
                  {"0 -1 0", "line 1: b is -1, at least 0"},
                  {"0 18446744073709551616 0",
                   "line 1: b is 18446744073709551616, at most 18446744073709551615"},
                  {"0 0 2", "line 1: c is 2, at most 1"},
                  {"007 -0 0", ""},
                  {"1.0 0 0", R"(line 1: a is "1.0", not an integer)"},
                  {"- 0 0", R"(line 1: a is "-", not an integer)"},
                  {"+1 0 0", R"(line 1: a is "+1", not an integer)"},
                  {"\x1b[2J 0 0", R"(line 1: a is "\x1b[2J", not an integer)"}});
  ExpectReadings(
      R"(<<"a b">> int64 a = 1 [{min: "-1e18", max: "10^18 + 1"}];
                    int64 b = 2 [{min: "a + 1"}];)",
      {{"1000000000000000001 1000000000000000002", ""},
       {"1000000000000000002 0", "line 1: a is 1000000000000000002, at most 1000000000000000001"},
       {"4 4", "line 1: b is 4, at least 5 (a + 1)"}});
}

TEST(Violations, OfDecimals) {
  ExpectReadings(R"(<<"x">> double x = 1 [{min: "-0.1", max: "0.3", decimals: 2}];)",
                 {{"-0.10", ""},
                  {"0.3", ""},
                  {"0.31", "line 1: x is 0.31, at most 0.3"},
                  {"-1", "line 1: x is -1, at least -0.1"},
                  {"0.125", "line 1: x is 0.125, with more than 2 decimals"},
                  {"1e-1", R"(line 1: x is "1e-1", not a decimal such as -1.25)"},
                  {"0,1", R"(line 1: x is "0,1", not a decimal such as -1.25)"},
                  {"nan", R"(line 1: x is "nan", not a decimal such as -1.25)"}});
}

TEST(Violations, OfWords) {
  ExpectReadings(
      R"(<<"a b">> string a = 1 [{min_length: "2", max_length: "3", alphabet: "a-c0-"}];
         string b = 2 [{length: "#a"}];)",
      {{"b0- xyz", ""},
       {"a x", "line 1: a has length 1, at least 2"},
       {"aaaa x", "line 1: a has length 4, at most 3"},
       {"ad xy", R"(line 1: a has "d" at position 2, not one of "a-c0-")"},
       {"ab x", "line 1: b has length 1, not 2 (#a)"},
       {"ab x\xE3", R"(line 1: b is "x\xe3", which is not UTF-8)"}});
  ExpectReadings(R"(<<"#rows #rows[]", "rows[]">> repeated bytes rows = 1 [{max_length: "3"}];)",
                 {{"2 2\nab\nabc", "line 3: rows[1] has length 3, not 2"},
                  {"1 4\nabcd", "line 1: #rows[] is 4, at most 3"}});
  ExpectReadings(R"(<<"e">> E e = 1; enum E { A = 0; B = 1 [word = "b"]; C = 2 [word = "c"]; })",
                 {{"A", R"(line 1: e is "A", not one of "b" "c")"}});
}

TEST(Violations, OfAWordPastTheLimit) {
  const auto schema = Must(LoadInput(R"(<<"word">> bytes word = 1;)"));
  std::string word(Scanner::kMaxToken, 'x');
  EXPECT_GT(Must(ParseText(schema->input(), word, kMiB)).size(), word.size());
  word += 'x';
  EXPECT_EQ(ParseText(schema->input(), word, kMiB).status().message(),
            "line 1: word is over 64 MiB long");
}

TEST(Violations, OfLinesAndCounts) {
  ExpectReadings(
      R"(<<"#v", "v", "k">> repeated int32 v = 1 [{min_count: "1", max_count: "3"}]; int32 k = 2;)",
      {{"", "line 1: #v is missing: the file ends too soon"},
       {"two", R"(line 1: #v is "two", not an integer)"},
       {"0", "line 1: #v is 0, at least 1"},
       {"4", "line 1: #v is 4, at most 3"},
       {"1 5", R"(line 1: found "5" where the line should end, after #v)"},
       {"2\n5\n6\n7\n", "line 2: v[1] is missing: the line ends too soon"},
       {"2\n\n\n5 6 7\n", R"(line 4: found "7" where the line should end, after the 2 items of v)"},
       {"1\n5\n", "line 3: k is missing: the file ends too soon"},
       {"1\n5\n6 7\n", R"(line 3: found "7" where the line should end, after k)"},
       {"1\n5\n6\n\n7\n", R"(line 5: found "7" where the input should have ended)"}});
  ExpectReadings(R"(<<"n", "v[]">> int32 n = 1; repeated int32 v = 2 [{count: "n / 2"}];)",
                 {{"3\n1", ""},
                  {"2\n1 2", R"(line 2: found "2" where the line should end, after v[0])"},
                  {"-2", "line 1: the count of v is -1 (n / 2), which no list can have"}});
  ExpectReadings(R"(<<"n #v", "v">> int32 n = 1; repeated int32 v = 2 [{count: "n"}];)",
                 {{"1 2", "line 1: #v is 2, not 1 (n)"}, {"1 -1", "line 1: #v is -1, at least 0"}});
  ExpectReadings(
      R"(<<"v[]">> repeated int32 v = 1 [{min_count: "2", max_count: "2"}];)",
      {{"", "line 1: v has 0 items, at least 2"}, {"1\n2\n3", "line 3: v has 3 items, at most 2"}});
  ExpectReadings(R"(<<"k blank">> int32 k = 1; Blank blank = 2; message Blank { <<"">> })",
                 {{"1 2", R"(line 1: found "2" where the line should end)"}});
}

TEST(Violations, InARunOfPlainNumbers) {
  ExpectReadings(R"(<<"#v", "v[]", "'u' u">> repeated sint32 v = 1 [{min: "1", max: "6"}];
                    repeated uint64 u = 2;)",
                 {{"3\n1\n2\n3\nu 1 2 3\n", ""},
                  {"4\n1\n2\n3\n7\n", "line 5: v[3] is 7, at most 6"},
                  {"4\n1\n2\n0\n4\n", "line 4: v[2] is 0, at least 1"},
                  {"3\n1\n2\n3x\n", R"(line 4: v[2] is "3x", not an integer)"},
                  {"3\n1\n2 3\n", R"(line 3: found "3" where the line should end, after v[1])"},
                  {"2\n1\n2\n3\n", R"(line 4: found "3", not "u")"},
                  {"4\n1\n2\n3\n", "line 5: v[3] is missing: the file ends too soon"},
                  {"0\nu 1 2\n3\n", R"(line 3: found "3" where the input should have ended)"},
                  {"0\nu 1 18446744073709551617 3\n",
                   "line 2: u[1] is 18446744073709551617, at most 18446744073709551615"}});
}

TEST(Violations, OfFixedWordsAndTags) {
  ExpectReadings(R"(<<"'Case #'@':' v[]">> repeated int32 v = 1;)",
                 {{"case #1: 5", R"(line 1: found "case", not "Case")"},
                  {"Case #1: 5\nCase #3: 5", R"(line 2: the number of v[1] is "3", not 2)"},
                  {"Case #1", R"(line 1: ":" is missing: the line ends too soon)"}});
  ExpectReadings(
      R"(<<"#steps", "steps">> repeated Step steps = 1;
         message Step { <<"op">> oneof op { int32 add = 1 [tag = "+"]; bool ask = 2 [tag = "?"]; } })",
      {{"1\n- 1", R"(line 2: the tag of steps[0] is "-", not one of "+" "?")"},
       {"2\n+ 1\n? 2", "line 3: steps[1].ask is 2, at most 1"},
       {"1", "line 2: the tag of steps[0] is missing: the file ends too soon"}});
}

TEST(Violations, OfOrderAndDistinctness) {
  ExpectReadings(
      R"(<<"'a' a", "'b' b", "'c' c">> repeated int64 a = 1 [{increasing: true}];
         repeated string b = 2 [{non_decreasing: true}]; repeated double c = 3 [{distinct: true}];)",
      {{"a -1 9223372036854775806 9223372036854775807\nb x x y\nc 1 2", ""},
       {"a 1 2 2", "line 1: a[2] is 2 after 2, but items must increase"},
       {"a\nb y x", R"(line 2: b[1] is "x" after "y", but items must not decrease)"},
       {"a\nb\nc 0 1 -0.0", "line 3: c[2] repeats c[0], but items must be distinct"}});
  ExpectReadings(R"(<<"p">> repeated P p = 1 [{distinct: true}];
                    message P { <<"x y">> int32 x = 1; string y = 2; })",
                 {{"1 a\n1 b\n01 a", "line 3: p[2] repeats p[0], but items must be distinct"}});
}

constexpr char kRoads[] = R"(
    <<"cities", "roads">> int32 cities = 1;
    repeated Road roads = 2 [{count: "cities - 1", tree: {nodes: "cities" from: "a" to: "b"}}];
    message Road { <<"a b length">> int32 a = 1; int32 b = 2; int32 length = 3 [{max: "100"}]; })";

TEST(Violations, OfTrees) {
  ExpectReadings(
      kRoads,
      {{"1", ""},
       {"3\n1 2 100\n2 3 101", "line 3: roads[1].length is 101, at most 100"},
       {"4\n1 2 1\n2 1 1\n3 4 1", "line 3: roads[1] closes a cycle, but roads must form a tree"},
       {"2\n2 2 1", "line 2: roads[0] closes a cycle, but roads must form a tree"},
       {"2\n1 3 1", "line 2: roads[0].b is 3, but the nodes are 1 to 2"}});
  ExpectReadings(
      R"(<<"e">> repeated E e = 1 [{tree: {nodes: "2" from: "a" to: "b" zero_based: true}}];
         message E { <<"a b">> int32 a = 1; int32 b = 2; })",
      {{"0 1", ""},
       {"2 1", "line 1: e[0].a is 2, but the nodes are 0 to 1"},
       {"0 1\n1 2", "line 2: e has 2 items, which cannot be a tree on 2 nodes"}});
}

TEST(Violations, OfConditions) {
  ExpectReadings(
      R"pb(<<"size", "#cases", "cases">> Size size = 1; repeated Case cases = 2;
           require = "sum(#cases.v) <= 3"; require = "sum(cases.v) != #cases";
           message Size { <<"width">> int32 width = 1; }
           message Case { <<"k v">> require = "sum(v) >= k";
                          int32 k = 1; repeated int32 v = 2 [{max: "size.width"}]; })pb",
      {{"5\n2\n3 1 2\n4 4", ""},
       {"5\n1\n0 6", "line 3: cases[0].v[0] is 6, at most 5 (size.width)"},
       {"5\n2\n3 1 2\n4 3", "line 4: cases[1] breaks the rule sum(v) >= k: sum(v) is 3, k is 4"},
       {"5\n2\n0 1 1\n0 1 1",
        "line 4: the input breaks the rule sum(#cases.v) <= 3: sum(#cases.v) is 4"},
       {"5\n1\n0 1",
        "line 3: the input breaks the rule sum(cases.v) != #cases: sum(cases.v) is 1, #cases is "
        "1"}});
}

TEST(Parser, AllocatesNothingForAPromise) {
  const auto schema = Must(LoadInput(R"(<<"#v", "v">> repeated int64 v = 1 [{distinct: true}];)"));
  StringSource text("1000000000\n1 2\n");
  std::string wire;
  EXPECT_EQ(ToString(Parser(schema->input()).Parse(text, wire).value()),
            "line 2: v[2] is missing: the line ends too soon");
  EXPECT_LT(wire.capacity(), 100);

  constexpr char kRow[] = R"(repeated Row rows = 2;
                             message Row { <<"v">> repeated int32 v = 1 [{count: "w"}]; })";
  ExpectReadings(absl::StrCat(R"(<<"w #rows", "rows">> int32 w = 1;)", kRow),
                 {{"1 99999999999", "line 1: #rows is 99999999999, more than any input can hold"},
                  {"0 1000000000", "line 1: rows has over a million empty items"}});
  ExpectReadings(absl::StrCat(R"(<<"w", "rows">> int32 w = 1;)", kRow),
                 {{"0\n7", R"(line 2: found "7" where the input should have ended)"}});
}

TEST(Parser, AppendsOnlyWhatIsValidAndCanBeReused) {
  const auto schema = Must(LoadInput(kRoads));
  Parser parser(schema->input());
  std::string wire = "kept";
  StringSource invalid("3\n1 2 3\n1 x");
  EXPECT_TRUE(parser.Parse(invalid, wire));
  StringSource valid("2\n1 2 3");
  EXPECT_FALSE(parser.Parse(valid, wire));
  EXPECT_EQ(wire, "kept" + Must(ParseText(schema->input(), "2\n1 2 3")));
}

TEST(Parser, LocatesAField) {
  const auto schema =
      Must(LoadInput(R"(<<"k #cases", "cases">> int32 k = 1; repeated Case cases = 2;
                                        message Case { <<"#v", "v[]">> repeated int32 v = 1; })"));
  Parser parser(schema->input());
  for (const auto& [path, line] : {std::pair("k", 1),
                                   {"cases", 2},
                                   {"cases[0].v", 3},
                                   {"cases[1]", 5},
                                   {"cases[1].v[1]", 7},
                                   {"cases[2]", 0},
                                   {"case", 0},
                                   {"", 0}}) {
    StringSource text("9 2\n1\n5\n\n2\n6\n7\n");
    EXPECT_EQ(parser.Locate(text, path).value_or(0), line) << path;
  }
}

}  // namespace
}  // namespace juiz::schema
