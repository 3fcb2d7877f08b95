// Schemas with rules of every kind, for the generator and the shrinker.

#ifndef JUIZ_TESTS_SCHEMA_FORMATS_H_
#define JUIZ_TESTS_SCHEMA_FORMATS_H_

#include <charconv>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/schema/compile/proto_source.h"
#include "services/schema/parser.h"
#include "tests/schema/schemas.h"
#include "tests/support/support.h"

namespace juiz::schema {

// Names, and bodies for LoadInput().
inline constexpr std::pair<const char*, const char*> kFormats[] = {
    {"Permutation", R"(<<"#p", "p">>
        repeated int32 p = 1 [{min_count: "1" max_count: "2e5" min: "1" max: "#p" distinct: true}];)"},
    {"Parents", R"(<<"n", "parents", "weights">> int32 n = 1 [{min: "2" max: "1e5"}];
        repeated int32 parents = 2 [{count: "n - 1" min: "1" max: "@"}];
        repeated int64 weights = 3 [{count: "n" min: "-1e18" max: "1e18"}];)"},
    {"ConnectedGraph", R"(<<"n m", "edges">> int32 n = 1 [{min: "1" max: "1e5"}];
        int32 m = 2 [{min: "0" max: "2e5"}];
        repeated Edge edges = 3 [{count: "m" graph: {nodes: "n" from: "a" to: "b" simple: true connected: true}}];
        message Edge { <<"a b">> int32 a = 1; int32 b = 2; })"},
    {"Dag", R"(<<"n #edges", "edges">> int32 n = 1 [{min: "1" max: "500"}];
        repeated Edge edges = 2 [{graph: {nodes: "n" from: "a" to: "b" zero_based: true
                                          simple: true acyclic: true directed: true}}];
        message Edge { <<"a b">> int32 a = 1; int32 b = 2; })"},
    {"Multigraph", R"(<<"n #edges", "edges">> int64 n = 1 [{min: "1" max: "1e18"}];
        repeated Edge edges = 2 [{graph: {nodes: "n" from: "a" to: "b" directed: true}}];
        message Edge { <<"a b">> int64 a = 1; int64 b = 2; })"},
    {"Forest", R"(<<"n #edges", "edges">> int32 n = 1 [{min: "1" max: "1000"}];
        repeated Edge edges = 2 [{graph: {nodes: "n" from: "a" to: "b" acyclic: true}}];
        message Edge { <<"a b">> require = "a < b"; int32 a = 1; int32 b = 2; })"},
    {"TreeWithQueries", R"(<<"#colours #queries", "colours", "edges", "queries">>
        repeated int32 colours = 1 [{min_count: "1" min: "1" max: "3"}];
        repeated Pair edges = 2 [{count: "#colours - 1" tree: {nodes: "#colours" from: "a" to: "b"}}];
        repeated Pair queries = 3 [{min_count: "1"}];
        message Pair { <<"a b">> int32 a = 1 [{min: "1" max: "#colours"}];
                       int32 b = 2 [{min: "1" max: "#colours"}]; })"},
    {"DistinctPairs", R"(<<"n #pairs", "pairs">> int32 n = 1 [{min: "1" max: "800"}];
        repeated Pair pairs = 2 [{max_count: "1e4" distinct: true}];
        message Pair { <<"a b">> int32 a = 1 [{min: "1" max: "n"}];
                       int32 b = 2 [{min: "a + 1" max: "n"}]; })"},
    {"SumOverCases", R"(<<"#cases", "cases">> require = "sum(#cases.v) <= 2000";
        repeated Case cases = 1 [{min_count: "1" max_count: "1e4"}];
        message Case { <<"#v k", "v">> int32 k = 2 [{min: "1" max: "#v"}];
          repeated int32 v = 1 [{min_count: "1" max_count: "2000" min: "1" max: "1e9"}]; })"},
    {"StatedTotal", R"(<<"#v total", "v">> require = "sum(v) == total";
        int64 total = 1 [{min: "1" max: "1e9"}];
        repeated int32 v = 2 [{min_count: "1" max_count: "100" min: "1" max: "1e9"}];)"},
    {"Conditions", R"(<<"a b c", "v">> require = "a % 7 == 3 && a * b <= 1e12";
        require = "c == a + b"; require = "sum(v) % 10 == 0"; produce_only = "b > 5";
        int64 a = 1 [{min: "1" max: "1e9"}]; int64 b = 2 [{min: "1" max: "1e9"}]; int64 c = 3;
        repeated int32 v = 4 [{count: "3" min: "0" max: "99"}];)"},
    {"Area", R"(<<"h w", "rows[]">> require = "h * w <= 5000";
        int32 h = 1 [{min: "1" max: "5000"}]; int32 w = 2 [{min: "1" max: "5000"}];
        repeated string rows = 3 [{count: "h" length: "w" alphabet: ".X"}];)"},
    {"PowerOfTwo", R"(<<"k", "v">> int32 k = 1 [{min: "0" max: "40"}];
        repeated bool v = 2 [{count: "2 ^ k"}];)"},
    {"Dictionary", R"(<<"#words", "words[]">>
        repeated string words = 1 [{increasing: true max_length: "6" alphabet: "ab"}];)"},
    {"Sentences", R"(<<"#lines", "lines[]">>
        repeated string lines = 1 [{spaces: true max_length: "80" alphabet: "a-z ,"}];)"},
    {"Points", R"(<<"radius #points", "points">>
        double radius = 1 [{min: "0.1" max: "99.9" decimals: 1}];
        repeated Point points = 2 [{distinct: true min_count: "3" max_count: "1000"}];
        message Point { <<"x y">> double x = 1 [{min: "-radius" max: "radius" decimals: 3}];
                        double y = 2 [{min: "x" max: "1e13"}]; })"},
    {"Coprime", R"x(<<"a b">> require = "gcd(a, b) == 1";
        int32 a = 1 [{min: "1" max: "1e9"}]; int32 b = 2 [{min: "1" max: "1e9"}];)x"},
    {"Maze", R"x(<<"#rows #rows[]", "rows[]">>
        require = "count(r in rows, c in r: c == 'S') == 1 && count(r in rows, c in r: c == 'T') == 1";
        require = "rows[1][1] == '.' && rows[#rows][#rows[]] == '.'";
        repeated string rows = 1 [{min_count: "2" max_count: "60" min_length: "2" max_length: "60"
                                   alphabet: ".#ST"}];)x"},
    {"BinaryTree", R"(<<"n", "parents">> int32 n = 1 [{min: "1" max: "1e5"}];
        repeated int32 parents = 2 [{count: "n - 1"
            tree: {nodes: "n" parents: true parents_first: true max_degree: "2"}}];)"},
    {"RootedAnywhere", R"(<<"#parents", "parents">>
        repeated int32 parents = 1 [{min_count: "1" tree: {nodes: "#parents" parents: true}}];)"},
    {"Cubic", R"(<<"n #edges", "edges">> int32 n = 1 [{min: "1" max: "1000"}];
        repeated Edge edges = 2 [{graph: {nodes: "n" from: "a" to: "b" simple: true connected: true
                                          max_degree: "3"}}];
        message Edge { <<"a b">> int32 a = 1; int32 b = 2; })"},
    {"Adjacency", R"(<<"#nodes", "nodes">>
        repeated Node nodes = 1 [{min_count: "1" max_count: "500"
            graph: {nodes: "#nodes" neighbors: "to" simple: true connected: true}}];
        message Node { <<"#to to">> repeated int32 to = 1 [{max_count: "9"}]; })"},
    {"Prerequisites", R"(<<"#nodes", "nodes">>
        repeated Node nodes = 1 [{min_count: "1" graph: {nodes: "#nodes" neighbors: "to"
            zero_based: true directed: true acyclic: true simple: true}}];
        message Node { <<"#to to">> repeated int32 to = 1 [{increasing: true}]; })"},
    {"SumOfAreas", R"x(<<"#cases", "cases">> require = "sum(c in cases: c.n * c.m) <= 1e6";
        repeated Case cases = 1 [{min_count: "1" max_count: "1000"}];
        message Case { <<"n m">> int32 n = 1 [{min: "1" max: "1e6"}];
                       int32 m = 2 [{min: "2" max: "1e6"}]; })x"},
    {"Names", R"x(<<"#people", "people", "#queries", "queries[]">>
        repeated Person people = 1 [{min_count: "1" max_count: "300" decreasing: true
                                     order_by: ["score", "name"]}];
        repeated string queries = 2 [{min_count: "1" max_count: "300" among: "people.name"}];
        message Person { <<"name score">> int32 score = 2 [{min: "0" max: "100"}];
          string name = 1 [{pattern: "[A-Z][a-z]*(-[A-Z][a-z]+)?" max_length: "12"}]; })x"},
    {"Times", R"x(<<"#times price", "times">>
        double price = 2 [{min: "0" max: "99" decimals: 2 exact_decimals: true}];
        repeated Time times = 1 [{min_count: "1" max_count: "100" increasing: true
                                  order_by: ["hour", "minute"]}];
        message Time { <<"hour':'minute">> int32 hour = 1 [{min: "0" max: "23" digits: 2}];
                       int32 minute = 2 [{min: "0" max: "59" digits: 2}]; })x"},
    {"Walk", R"x(<<"#v k", "v", "w">> require = "all(i in 2..#v: abs(v[i] - v[i - 1]) <= 5)";
        require = "any(x in w: x == 0) && max(w) <= k"; int32 k = 3 [{min: "0" max: "1e9"}];
        repeated int32 v = 1 [{min_count: "1" max_count: "500" min: "1" max: "1e9"}];
        repeated int32 w = 2 [{count: "#v" min: "0" max: "v[@]"}];)x"},
    {"Discs", R"x(<<"#discs", "discs">>
        require = "all(a, b in discs: (a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 > (a.r + b.r) ^ 2)";
        repeated Disc discs = 1 [{min_count: "1" max_count: "20"}];
        message Disc { <<"x y r">> int32 x = 1 [{min: "-1e4" max: "1e4"}];
          int32 y = 2 [{min: "-1e4" max: "1e4"}]; int32 r = 3 [{min: "1" max: "100"}]; })x"},
    {"Orders",
     R"x(<<"#orders", "orders">> repeated Order orders = 1 [{min_count: "1" max_count: "200"}];
        message Order { <<"side amount buyer seller notes">> require = "buyer != seller";
          require = "side == 'SELL' ? amount <= 10 : amount >= 1e6"; Side side = 1;
          int32 amount = 2 [{min: "1" max: "1e9"}]; string buyer = 3 [{max_length: "3"}];
          string seller = 4 [{max_length: "3"}];
          repeated int32 notes = 5 [{count: "side == 'BUY' ? 2 : 1" non_increasing: true}]; }
        enum Side { BUY = 0 [word = "BUY"]; SELL = 1 [word = "SELL"]; })x"},
    {"BoundsWithLoops", R"x(<<"h", "#rows", "rows">> require = "count(r in rows: r.x == 1) == 1";
        require = "any(r in rows: r.y == 2) && max(rows.y) <= 7";
        repeated int32 h = 1 [{count: "3" min: "2" max: "9"}];
        repeated Row rows = 2 [{min_count: "1" max_count: "9" distinct: true}];
        message Row { <<"v x y">> repeated int32 v = 1 [{count: "1" min: "2" max: "3"}];
          int32 x = 2 [{min: "1" max: "max(v)"}]; int32 y = 3 [{min: "1" max: "max(h)"}]; })x"},
    {"Flush", R"x(<<"cards">> require = "all(s in cards.suit: s == cards[1].suit)";
        require = "all(a, b in cards: abs(a.worth - b.worth) >= 0.5)";
        repeated Card cards = 1 [{count: "6"}];
        message Card { <<"suit worth">> string suit = 1 [{length: "1" alphabet: "CDHS"}];
          double worth = 2 [{min: "0" max: "9" decimals: 1}]; })x"},
    {"Stack",
     R"x(<<"#s", "s">> require = "all(i in 1..#s: sum(j in 1..i: s[j] == '+' ? 1 : -1) >= 0)";
        string s = 1 [{max_length: "200" alphabet: "+-"}];)x"},
    {"Subtasks", R"x(<<"#v", "v">> group = {name: "small" require: "#v <= 10 && max(v) <= 100"};
        group = {name: "even" require: "all(x in v: x % 2 == 0)"};
        repeated int32 v = 1 [{min_count: "1" max_count: "1e5" min: "1" max: "1e9" distinct: true}];)x"},
    {"Prefixes", R"x(<<"#w w", "id note", "#queries", "queries">>
        string w = 1 [{allow_empty: true max_length: "50" alphabet: "ab"}];
        int32 id = 2 [{min: "1" max: "999"}];
        string note = 3 [{allow_empty: true spaces: true max_length: "9" alphabet: "a-c "}];
        repeated Query queries = 4 [{max_count: "50"}];
        message Query { <<"k prefix">> int32 k = 1 [{min: "0" max: "3"}];
          string prefix = 2 [{allow_empty: true length: "k" alphabet: "ab"}]; })x"},
    {"Colours", R"x(<<"k #v", "v", "s", "#tags", "tags[]">> require = "count_distinct(v) <= k";
        require = "count_distinct(s) == 3 && count_distinct(tags) < 3";
        group = {name: "two" require: "count_distinct(v) == 2"};
        int32 k = 1 [{min: "1" max: "9"}];
        repeated int32 v = 2 [{min_count: "1" max_count: "2000" min: "1" max: "1e9"}];
        string s = 3 [{min_length: "3" max_length: "2000"}];
        repeated string tags = 4 [{max_count: "200" max_length: "5"}];)x"},
    {"FirstLetters",
     R"x(<<"k", "s">> require = "count_distinct(s) == k && all(c in s: c - 'a' < k)";
        int32 k = 1 [{min: "1" max: "5"}]; string s = 2 [{min_length: "k" max_length: "1e4"}];)x"},
    {"Level", R"x(<<"#v", "v", "w">> require = "min(v) == max(v) && max(w) - min(w) <= 10";
        repeated int32 v = 1 [{min_count: "1" max_count: "2000" min: "1" max: "1e9"}];
        repeated int32 w = 2 [{count: "#v" min: "-1e9" max: "1e9"}];)x"},
    {"Route", R"x(<<"n #roads", "roads", "from to">> require = "reaches(roads, from, to)";
        int32 n = 1 [{min: "2" max: "1000"}];
        repeated Road roads = 2 [{max_count: "1000" graph: {nodes: "n" from: "a" to: "b" directed: true}}];
        int32 from = 3 [{min: "1" max: "n"}]; int32 to = 4 [{min: "1" max: "n"}];
        message Road { <<"a b">> int32 a = 1; int32 b = 2; })x"},
    {"Downhill", R"x(<<"n #slopes", "slopes">> require = "reaches(slopes, 1, n)";
        int32 n = 1 [{min: "2" max: "1000"}];
        repeated Slope slopes = 2 [{min_count: "1" max_count: "2000"
            graph: {nodes: "n" from: "a" to: "b" directed: true acyclic: true simple: true}}];
        message Slope { <<"a b">> require = "a < b"; int32 a = 1; int32 b = 2; })x"},
    {"Broadcast", R"x(<<"#nodes", "nodes">> require = "all(i in 1..#nodes: reaches(nodes, 1, i))";
        repeated Node nodes = 1 [{min_count: "1" max_count: "300"
            graph: {nodes: "#nodes" neighbors: "to" directed: true connected: true}}];
        message Node { <<"#to to">> repeated int32 to = 1 [{max_count: "5"}]; })x"},
    {"Rings", R"(<<"n", "edges">> int32 n = 1 [{min: "2" max: "1000"}];
        repeated Edge edges = 2 [{count: "n" graph: {nodes: "n" from: "a" to: "b" pseudoforest: true}}];
        message Edge { <<"a b">> require = "a != b"; int32 a = 1; int32 b = 2; })"},
    {"Codes", R"x(<<"#codes key", "codes[]">> require = "all(c in codes: c[1..2] != '00')";
        require = "sum(d in key: d - '0') % 3 == 0";
        group = {name: "binary" require: "all(c in codes: matches(c, '1[01]*'))"};
        repeated string codes = 1 [{max_count: "500" min_length: "2" max_length: "30" alphabet: "0-9"}];
        string key = 2 [{max_length: "9" alphabet: "0-9"}];)x"},
};

inline std::shared_ptr<const Schema> Format(absl::string_view name) {
  for (const auto& [each, body] : kFormats) {
    if (each == name) return Must(LoadInput(body));
  }
  for (const Example& example : Examples()) {
    if (example.name == name) return Must(LoadInput(example.body));
  }
  const std::string file = absl::StrCat("juiz/problems/", name, "/v1/", name, ".proto");
  return Must(CompileProto(file, Must(ReadFile(SourceRoot() / "proto" / file))));
}

// Those above, the examples of layouts, and the built-in problems.
inline std::vector<std::string> FormatNames() {
  std::vector<std::string> names = {"bits", "gomoku", "pulosapo", "sobe_desce", "visita", "zip"};
  for (const auto& format : kFormats) names.emplace_back(format.first);
  for (const Example& example : Examples()) names.emplace_back(example.name);
  return names;
}

// Why Juiz may not produce the text, or "".
inline std::string Objection(const Plan& plan, absl::string_view text) {
  StringSource source(text);
  std::string wire;
  const std::optional<Violation> violation =
      Parser(plan, Strictness::kProduced).Parse(source, wire);
  return violation ? ToString(*violation) : "";
}

inline std::vector<int64_t> Numbers(absl::string_view text) {
  std::vector<int64_t> numbers;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next < end; ++next)
    next = std::from_chars(next, end, numbers.emplace_back()).ptr;
  return numbers;
}

}  // namespace juiz::schema

#endif  // JUIZ_TESTS_SCHEMA_FORMATS_H_
