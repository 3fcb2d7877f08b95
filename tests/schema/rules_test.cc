// The rules that look into lists and words, the groups of a schema, and strict reading.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "services/schema/coverage.h"
#include "services/schema/generate/generator.h"
#include "services/schema/strict.h"
#include "tests/schema/formats.h"

namespace juiz::schema {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Ruling {
  const char* format;
  const char* text;
  const char* objection;
};

TEST(Rules, AcceptWhatHoldsAndSayWhatDoesNot) {
  for (const auto& [format, text, objection] : std::initializer_list<Ruling>{
           {"Coprime", "4 9", ""},
           {"Coprime", "6 9", "line 1: the input breaks the rule gcd(a, b) == 1: a is 6, b is 9"},
           {"Maze", "2 3\n.S#\nT#.", ""},
           {"Maze", "2 3\n.SS\nT#.", "count(r in rows, c in r: c == 'S') is 2"},
           {"Maze", "2 3\n.S#\nT##", R"(rows[#rows][#rows[]] is "#")"},
           {"BinaryTree", "4\n1 1 2", ""},
           {"BinaryTree", "4\n1 1 1", "line 2: parents[2] gives node 1 a degree over 2"},
           {"BinaryTree", "3\n3 1", "parents[0] is not lower than its child, 2"},
           {"RootedAnywhere", "3\n2 0 1", ""},
           {"RootedAnywhere", "3\n0 0 1", "cannot be a tree on 3 (#parents) nodes"},
           {"RootedAnywhere", "3\n0 3 2", "parents[2] closes a cycle"},
           {"RootedAnywhere", "2\n0 5", "parents[1] names 5, but the nodes are 1 to 2"},
           {"Cubic", "5 4\n1 2\n3 1\n1 4\n5 1", "line 5: edges[3] gives node 1 a degree over 3"},
           {"Adjacency", "3\n2 2 3\n1 1\n1 1", ""},
           {"Adjacency", "3\n2 2 3\n1 1\n0", "line 2: nodes[0] names 3, which does not name it"},
           {"Prerequisites", "2\n1 1\n1 0", "nodes form a cycle"},
           {"SumOfAreas", "2\n1000 500\n500 1000", ""},
           {"SumOfAreas", "2\n1000 500\n500 1001", "sum(c in cases: c.n * c.m) is 1000500"},
           {"Names", "2\nBo 7\nAna-Li 7\n2\nBo\nBo", ""},
           {"Names", "2\nAna 7\nBo 7\n1\nBo",
            "people[1] is out of order, but items must decrease by score, name"},
           {"Names", "1\nBo 7\n1\nAna", R"(queries[0] is "Ana", which is not among people)"},
           {"Names", "1\nbo 7\n1\nbo", R"(people[0].name is "bo", which does not match)"},
           {"Times", "2 1.50\n09:05\n23:00", ""},
           {"Times", "1 1.50\n9:05", "times[0].hour is 9, with fewer than 2 digits"},
           {"Times", "1 1.5\n09:05", "price is 1.5, with fewer than 2 decimals"},
           {"Walk", "3 9\n5 9 4\n0 9 4", ""},
           {"Walk", "3 9\n5 9 3\n0 9 3", ": #v is 3, i is 3"},
           {"Walk", "3 9\n5 9 4\n0 9 5", "w[2] is 5, at most 4 (v[@])"},
           {"Discs", "3\n0 0 1\n9 9 1\n9 7 1", ": a is item 2, b is item 3"},
           {"Orders", "2\nBUY 1000000 a b 2 2\nSELL 10 b a 1", ""},
           {"Orders", "1\nSELL 11 a b 1", "side is SELL, amount is 11"},
           {"Orders", "1\nSELL 1 ab ab 1", "orders[0] breaks the rule buyer != seller"},
           {"Orders", "1\nBUY 1000000 a b 1 2",
            "notes[1] is 2 after 1, but items must not increase"},
           {"Prefixes", "0\n7\n2\n0\n2 ab", ""},
           {"Prefixes", "1\n7\n0", "line 1: "},
           {"Prefixes", "0\n7 a b\n1\n0 a", "line 4: "},
           {"Colours", "2 3\n5 7 5\nabca\n3\nx\ny\nx", ""},
           {"Colours", "2 3\n5 7 6\nabca\n0", "k is 2, count_distinct(v) is 3"},
           {"Colours", "1 1\n5\nabba\n0", "count_distinct(s) is 2"},
           {"Colours", "1 1\n5\nabc\n3\nx\ny\nxy", "count_distinct(tags) is 3"},
           {"Route", "4 2\n2 3\n1 2\n1 3", ""},
           {"Route", "4 2\n2 3\n1 2\n4 4", ""},
           {"Route", "4 2\n2 3\n1 2\n3 1", "reaches(roads, from, to): from is 3, to is 1"},
           {"Broadcast", "3\n1 3\n0\n1 2", ""},
           {"Broadcast", "3\n1 3\n1 3\n0", "i is 2"},
           {"Rings", "4\n1 2\n2 1\n3 4\n4 3", ""},
           {"Rings", "4\n1 2\n2 1\n2 3\n3 1",
            "line 5: edges[3] gives a connected part more edges than nodes"},
           {"Rings", "5\n1 2\n2 1\n3 4\n4 3\n2 3", "edges[4] gives a connected part more edges"},
           {"Codes", "2 192\n010\n100", ""},
           {"Codes", "2 192\n010\n001", "c is item 2"},
           {"Codes", "0 191", "breaks the rule sum(d in key: d - '0') % 3 == 0"},
       }) {
    const std::string found = Objection(Format(format)->input(), text);
    EXPECT_EQ(found.empty(), *objection == '\0') << text << ": " << found;
    EXPECT_THAT(found, HasSubstr(objection));
  }
}

// What `condition` says of "2 / ab 1 7 / c 2 3 4", or why it is refused.
std::string Try(absl::string_view condition) {
  const auto schema = LoadInput(absl::StrCat(R"(<<"#rows", "rows">> repeated Row rows = 1;
      message Row { <<"name #v v">> string name = 1; repeated int32 v = 2; } require = ")",
                                             condition, "\";"));
  if (!schema.ok()) return std::string(schema.status().message());
  return Objection((*schema)->input(), "2\nab 1 7\nc 2 3 4\n");
}

TEST(Rules, LoopsAndIndicesHaveTheirUsualMeanings) {
  for (const char* condition :
       {"min(rows.v) == 3 && max(rows.v) == 7 && min(9, 8) == 8",
        "rows[2].v[1] == 3 && #rows[1].name == 2", "all(n in rows.name: #n < 3 && n != 'b')",
        "sum(r in rows: sum(r.v)) == 14", "count(x in rows.v: x > 3) == 2", "!any(i in 1..0: 1)",
        "all(a, b in rows: a.name < b.name)",
        "rows[1].name == 'ab' && rows[1].name[2] > rows[1].name[1]",
        "max(r in rows, x in r.v: x * #r.v) == 8", "sum(i in 1..#rows, j in i..2: i * j) == 7",
        "#rows > 2 ? rows[3].v[1] : round(2.5) == 3",
        "all(r in rows: any(s in rows: s.name != r.name))",
        "count_distinct(rows.v) == 3 && count_distinct(x in rows.v: x % 2) == 2",
        "count_distinct(r in rows, c in r.name: c) == 3 && count_distinct(i in 1..0: i) == 0",
        "count_distinct(i in 1..2: (3 - 2 * i) * 0) == 1",
        "rows[1].name[2..2] == 'b' && rows[1].name[3..2] == ''",
        "rows[2].name[1] - rows[1].name[1] == 2 && 'a' - rows[2].name[1] == -2",
        "matches(rows[1].name, 'a.') && !matches(rows[1].name[2..2], 'a.*')"}) {
    EXPECT_EQ(Try(condition), "") << condition;
  }
  for (const auto& [condition, message] : {
           std::pair("rows[3].v[1] != 0", "an index is out of its range"),
           {"rows[1] == 1", "rows[1] is not a number"},
           {"rows[1].nome == 'a'", "rows[1] has no field nome"},
           {"rows[1].name[1] == 'ab'", R"("ab" is not one letter)"},
           {"rows[1].name[2..3] != 'b'", "an index is out of its range"},
           {"rows[1].v[1..1] == 7", "only a word can be cut"},
           {"rows[1].name[1] - 1 == 7", "rows[1].name[1] is not a number"},
           {"count_distinct(rows) == 2", "is not a number"},
           {"reaches(rows, 1, 2)", "reaches needs the name of a graph's edges or nodes"},
           {"matches(rows[1].v, 'a')", "matches needs a word and a pattern"},
           {"matches(rows[1].name, '(a')", R"(pattern "(a": )"},
           {"all(rows)", "all needs a loop"},
           {"all(x in rows[1].v[1]: x)", "rows[1].v[1] is no list or word"},
           {"all(i in 1..1e9: i > 0)", "the input is too large for the rule"},
       }) {
    EXPECT_THAT(Try(condition), HasSubstr(message));
  }
}

TEST(Rules, AFunctionOfAnEarlierListIsWorkedOutOnce) {
  const auto schema = Must(LoadInput(R"x(<<"#v", "v", "w">> repeated int32 v = 1;
      repeated int32 w = 2 [{count: "#v" max: "max(v)"}];)x"));
  std::string ones;
  for (int i = 0; i < 50'000; ++i) ones += "1 ";
  EXPECT_EQ(Objection(schema->input(), absl::StrCat("50000\n", ones, "\n", ones)), "");
}

TEST(Rules, ARunningTotalTakesLinearTime) {
  const auto schema = Must(LoadInput(R"x(<<"s">> string s = 1;
      require = "all(i in 1..#s: count(j in 1..i: s[j] == ')') <= i / 2)";)x"));
  const std::string balanced = std::string(100'000, '(') + std::string(100'000, ')');
  EXPECT_EQ(Objection(schema->input(), balanced), "");
  EXPECT_THAT(Objection(schema->input(), balanced + ")("), HasSubstr("i is 200001"));
}

// Each would run out of steps if every turn began anew.
TEST(Rules, ManyQuestionsAboutOneListTakeLinearTime) {
  constexpr int kNodes = 50'000;
  std::string path = absl::StrCat(kNodes, "\n");
  for (int node = 1; node < kNodes; ++node) absl::StrAppend(&path, node, " ", node + 1, "\n");
  for (const auto& [directed, condition] :
       {std::pair("true", "all(i in 1..n: reaches(edges, 1, i) && reaches(edges, i, n))"),
        {"false", "all(i in 1..n: reaches(edges, i, n + 1 - i))"},
        {"false", "all(e in edges: e.a <= count_distinct(edges.b))"}}) {
    const auto schema = Must(LoadInput(absl::StrCat(
        R"(<<"n", "edges">> int32 n = 1; message Edge { <<"a b">> int32 a = 1; int32 b = 2; }
           repeated Edge edges = 2 [{count: "n - 1" graph: {nodes: "n" from: "a" to: "b" directed: )",
        directed, R"(}}]; require = ")", condition, "\";")));
    EXPECT_EQ(Objection(schema->input(), path), "") << condition;
  }
}

TEST(Rules, EachCaseHasItsOwnPaths) {
  const auto schema = Must(LoadInput(R"x(<<"#cases", "cases">> repeated Case cases = 1;
      message Case { <<"#edges", "edges">> require = "reaches(edges, 1, 3)";
        repeated Edge edges = 1 [{graph: {nodes: "3" from: "a" to: "b"}}]; }
      message Edge { <<"a b">> int32 a = 1; int32 b = 2; })x"));
  EXPECT_EQ(Objection(schema->input(), "2\n1\n3 1\n2\n2 1\n2 3\n"), "");
  EXPECT_THAT(Objection(schema->input(), "2\n1\n3 1\n1\n2 1\n"), HasSubstr("cases[1] breaks"));
}

TEST(Rules, AnEmptyWordMustBeFoundWithoutGuessing) {
  for (const auto& [body, message] : {
           std::pair(R"(<<"w">> string w = 1 [{allow_empty: true}];)", "needs a stated length"),
           {R"(<<"a w b">> int32 a = 2; int32 b = 3; string w = 1 [{allow_empty: true}];)",
            "needs a stated length"},
           {R"(<<"#w w">> repeated string w = 1 [{allow_empty: true}];)", "a word that is no list"},
       }) {
    EXPECT_THAT(LoadInput(body).status().ToString(), HasSubstr(message)) << body;
  }
}

TEST(Rules, PatternsInConditionsCountTowardsTheLimit) {
  std::string body = R"(<<"w">> string w = 1;)";
  for (int i = 0; i < 9; ++i) body += R"x(require = "matches(w, '.*a.{7}')";)x";
  EXPECT_THAT(LoadInput(body).status().ToString(), HasSubstr("patterns are too large"));
}

TEST(Rules, PatternsAreRegularExpressions) {
  const struct {
    const char* pattern;
    std::vector<const char*> matching;
    std::vector<const char*> others;
  } cases[] = {{"([01]\\d|2[0-3]):[0-5]\\d", {"00:00", "23:59"}, {"24:00", "1:00", "23:590"}},
               {"a(b|cd)*e?", {"a", "abcdbe"}, {"ac", "aee", "b"}},
               {"[^a-]{2,3}\\.x+", {"bb.x", "bcd.xx"}, {"b.x", "bbbb.x", "b-.x", "bb.", "bbyx"}},
               {"(a*b){2,}", {"bb", "aabbab"}, {"b", "aab", "bba"}}};
  for (const auto& [text, matching, others] : cases) {
    const Pattern pattern = Must(Pattern::Compile(text));
    for (const char* word : matching) EXPECT_TRUE(pattern.Matches(word)) << text << " " << word;
    for (const char* word : others) EXPECT_FALSE(pattern.Matches(word)) << text << " " << word;
  }
  for (const char* text :
       {"(a", "a)", "[a", "*", "a{3,2}", "\\w", "^a", "[b-a]", "a{9999}", ".*a.{12}"})
    EXPECT_FALSE(Pattern::Compile(text).ok()) << text;
}

TEST(Groups, EachHasItsOwnRulesLimitsAndInputs) {
  const auto schema = Format("Subtasks");
  EXPECT_THAT(schema->input().groups, ElementsAre("small", "even"));
  EXPECT_THAT(schema->ForGroup("large").status().ToString(), HasSubstr("it has small, even"));
  const auto small = Must(schema->ForGroup("small"));
  EXPECT_EQ(Objection(schema->input(), "1\n101"), "");
  EXPECT_THAT(Objection(small->input(), "1\n101"), HasSubstr("of the group small: max(v) is 101"));

  Coverage coverage(small->input());
  const auto count = [&](const std::string& text) {
    StringSource source(text);
    std::string wire;
    ASSERT_FALSE(coverage.Add(source, wire));
  };
  count("2\n100 3\n");
  EXPECT_THAT(coverage.Gaps(),
              ElementsAre("no test is at the limit of #v <= 10; the nearest is 8 away"));
  count(Must(Generator(small->input()).Generate(1, kMaxSize)));
  EXPECT_THAT(coverage.Gaps(), ElementsAre());
  const auto even = Must(schema->ForGroup("even"));
  EXPECT_GT(Numbers(Must(Generator(even->input()).Generate(1, kMaxSize)))[0], 10'000);
}

TEST(Groups, APatternNarrowsThatOfItsWord) {
  const auto schema =
      Must(LoadInput(R"x(<<"a b">> string a = 1 [{pattern: "[A-Z]+[0-9]"}]; string b = 2;
      group = {name: "g" require: "matches(a, 'XY.{3}7') && matches(b, '[0-4]{9}')"};)x"));
  const auto narrow = Must(schema->ForGroup("g"));
  for (int seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(Must(Generator(narrow->input()).Generate(seed, 5 * seed)),
                testing::MatchesRegex("XY[A-Z]{3}7 [0-4]{9}\n"));
  }
}

TEST(LargestSize, HasEveryCountAtItsBound) {
  const auto schema = Must(LoadInput(R"(<<"n #v #w", "v", "w">> int32 n = 3 [{min: "1" max: "70"}];
      repeated int32 v = 1 [{max_count: "900" min: "0"}];
      repeated int32 w = 2 [{min_count: "n" max_count: "800" min: "0"}];)"));
  Generator generator(schema->input());
  for (int seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(Must(generator.Generate(seed, kMaxSize)), testing::StartsWith("70 900 800\n"));
    EXPECT_FALSE(generator.was_capped());
  }
  const auto bounded = Must(LoadInput(R"(<<"n #v", "v">> int32 n = 2 [{min: "1" max: "1000"}];
      repeated int32 v = 1 [{max_count: "n"}];)"));
  for (int seed = 0; seed < 8; ++seed)
    EXPECT_THAT(Must(Generator(bounded->input()).Generate(seed, kMaxSize)),
                testing::StartsWith("1000 1000\n"));
  Generator capped(schema->input(), {.max_bytes = 5000});
  EXPECT_LE(Must(capped.Generate(1, kMaxSize)).size(), 5000);
  EXPECT_TRUE(capped.was_capped());
}

// New attempts alone would meet these rules only in tiny inputs.
TEST(LargestSize, IsReachedUnderRulesOnWholeLists) {
  for (const auto& [format, group] : {std::pair("Colours", ""),
                                      {"Colours", "two"},
                                      {"FirstLetters", ""},
                                      {"Level", ""},
                                      {"Route", ""},
                                      {"Downhill", ""},
                                      {"Broadcast", ""},
                                      {"Rings", ""},
                                      {"Codes", "binary"}}) {
    const auto schema = *group ? Must(Format(format)->ForGroup(group)) : Format(format);
    Generator generator(schema->input());
    int large = 0;
    for (int seed = 0; seed < 20; ++seed)
      large += Must(generator.Generate(seed, kMaxSize)).size() > 1200;
    EXPECT_GE(large, 16) << format << " " << group;
  }
}

TEST(LargestSize, PassesEightMebibytes) {
  const auto schema = Must(LoadInput(R"(<<"#v", "v">>
      repeated int32 v = 1 [{max_count: "1e6" min: "1e8" max: "1e9"}];)"));
  EXPECT_THAT(Must(Generator(schema->input()).Generate(1, kMaxSize)),
              testing::StartsWith("1000000\n"));
}

TEST(Strictly, OnlyThePlainFormIsValid) {
  for (const auto& [format, text, objection] : std::initializer_list<Ruling>{
           {"EmptyLine", "2\n0 -1\n4\n", ""},
           {"EmptyLine", "0\n\n4\n", ""},
           {"EmptyLine", "0\n4\n", "line 2: a blank line is missing, as for an empty list"},
           {"EmptyLine",
            "\xEF\xBB\xBF"
            "0\n\n4\n",
            "line 1: it starts with a byte-order mark"},
           {"EmptyLine", "1\r\n1\r\n4\r\n",
            "line 1: it has a carriage return; save the file with LF line ends"},
           {"EmptyLine", "2\n1  2\n4\n", "line 2: it has an extra space"},
           {"EmptyLine", "2\n1 2 \n4\n", "line 2: it has an extra space"},
           {"EmptyLine", "2\n1\t2\n4\n", "line 2: it has a tab"},
           {"EmptyLine", "2\n1 02\n4\n", "line 2: a number has a leading zero"},
           {"EmptyLine", "2\n1 00\n4\n", "line 2: a number has a leading zero"},
           {"EmptyLine", "2\n1 -0\n4\n", "line 2: a zero has a minus sign"},
           {"EmptyLine", "1\n1\n4", "line 3: the last line has no line end"},
           {"EmptyLine", "1\n1\n4\n\n", "line 4: it is an extra blank line"},
           {"Prefixes", "0 \n7 \n1\n0 \n", ""},
           {"Prefixes", "0 \n7\n0\n", "line 2: a space is missing, as beside an empty word"},
           {"Decimals", "1.50 -2\n", ""},
           {"Decimals", "3.0 0.12\n", ""},
           {"Decimals", "100000000000000000000000 1\n", ""},
           {"Decimals", "09.99999999999999999999 1\n", "line 1: a number has a leading zero"},
           {"Decimals", "-0.0 1\n", "line 1: a zero has a minus sign"},
           {"Decimals", "01.5 2\n", "line 1: a number has a leading zero"},
           {"Times", "1 1.50\n009:05\n", "line 2: a number has a leading zero"},
       }) {
    const std::optional<Violation> violation = CheckStrictly(Format(format)->input(), text);
    EXPECT_EQ(violation ? ToString(*violation) : "", objection) << text;
  }
}

}  // namespace
}  // namespace juiz::schema
