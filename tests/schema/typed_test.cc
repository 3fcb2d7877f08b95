// From messages: printing them, checking a typed caller's, and the round trip on random ones.

#include <gtest/gtest.h>

#include <stdexcept>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "plugins/sdk/random.h"
#include "services/schema/printer.h"
#include "tests/schema/messages.h"
#include "tests/schema/schemas.h"
#include "tests/support/support.h"

namespace juiz::schema {
namespace {

std::shared_ptr<const Schema> LoadExample(const std::string& name) {
  for (const Example& example : Examples()) {
    if (example.name == name) return Must(LoadInput(example.body));
  }
  throw std::runtime_error("no example is named " + name);
}

TEST(CheckInput, NamesTheFieldAtFault) {
  const struct {
    const char* example;
    const char* message;
    const char* fault;
  } cases[] = {
      {"CountedLine", "k: 5 values: [1, 6]", "values[1] is 6, at most 5 (k)"},
      {"Tree", "cities: 3 roads {a: 1 b: 2}", "roads has 1 items, not 2 (cities - 1)"},
      {"Tree", "cities: 2 roads {a: 1 b: 1}",
       "roads[0] closes a cycle, but roads must form a tree"},
      {"Matrix", "rows {cells: [1, 2]} rows {cells: 3}", "rows[1].cells has 1 items, not 2"},
      {"Grid", R"(rows: ["..", "."])", "rows[1] has length 1, not 2"},
      {"Words", R"(name: "a b")", R"(name is "a b", not one word)"},
      {"Words", R"(name: "a")", R"(raw is "", not one word)"},
      {"Words", R"(name: "a" raw: "b")", "side is 0, which has no word"},
      {"Glued", R"(key: "a=1:2")", R"(key is "a=1:2", but "=" would end it)"},
      {"Decimals", "fixed: 0.0625", "fixed is 0.0625, with more than 3 decimals"},
      {"Decimals", "free: inf", "free is not a finite number"},
      {"Operations", "steps {add: 1} steps {}", "steps[1].op must have one member set"},
      {"UntilTheEnd", R"(rows {} rows {words: "a"})", "rows[0].words has 0 items, at least 1"},
  };
  for (const auto& [example, message, fault] : cases) {
    const auto schema = LoadExample(example);
    EXPECT_EQ(schema->CheckInput(Messages(*schema).Serialize(message)).status(),
              absl::InvalidArgumentError(fault));
  }
}

TEST(CheckInput, RefusesAnItemThatItsTextWouldLose) {
  const auto schema = Must(LoadInput(R"(<<"w", "rows">> int32 w = 1; repeated Row rows = 2;
      message Row { <<"v">> repeated int32 v = 1 [{count: "w"}]; })"));
  EXPECT_EQ(schema->CheckInput(Messages(*schema).Serialize("rows {}")).status().message(),
            "rows[0] is empty");
}

TEST(CheckInput, TakesEveryEncodingOfAMessage) {
  const auto schema = LoadExample("CountedLine");
  const std::string parsed = Must(ParseText(schema->input(), "3 9\n1 2 3"));
  for (const char* hex : {
           "08091203010203",            // Packed.
           "1001100208091003",          // Unpacked, around another field.
           "120101120010021201030809",  // Both.
           "080112030102030809",        // The last value of a scalar counts.
           "080978051203010203720161",  // Unknown fields.
       }) {
    EXPECT_EQ(schema->CheckInput(absl::HexStringToBytes(hex)).value_or("refused"), parsed) << hex;
  }
}

TEST(CheckInput, RefusesMalformedBytes) {
  for (const auto& [example, hex] : {
           std::pair("CountedLine", "08"),               // No value.
           {"CountedLine", "0880"},                      // A number cut short.
           {"CountedLine", "08ffffffffffffffffffff01"},  // A number of 11 bytes.
           {"CountedLine", "0001"},                      // Field 0.
           {"CountedLine", "0f"},                        // No such wire type.
           {"CountedLine", "0a00"},                      // The wrong wire type.
           {"CountedLine", "120501"},                    // A length past the end.
           {"CountedLine", "080912020180"},              // A packed number cut short.
           {"CountedLines", "0a03000000"},               // A packed double cut short.
       }) {
    EXPECT_EQ(LoadExample(example)->CheckInput(absl::HexStringToBytes(hex)).status(),
              absl::InvalidArgumentError("the bytes are not a protobuf message of this type"))
        << hex;
  }
}

TEST(Printer, HoldsAnOutputOnlyToItsLayout) {
  const auto schema = Must(LoadInput(R"(<<"n x y", "phrase'.'">> int32 n = 1 [{max: "1"}];
      double x = 2 [{decimals: 2}]; double y = 3 [{decimals: 0}]; string phrase = 4;)"));
  const std::string wire = Messages(*schema).Serialize(R"(n: 7 x: -0.001 y: 2.7 phrase: "a. b")");
  EXPECT_EQ(Must(PrintWire(schema->output(), wire)), "7 0.00 3\na. b.\n");
}

TEST(Printer, WritesPastItsBufferAndStopsAtTheSinksError) {
  const auto schema = LoadExample("UntilTheEnd");
  std::string text = absl::StrCat("a ", std::string(200'000, 'b'), " c\n");
  for (int i = 0; i < 30'000; ++i) absl::StrAppend(&text, i, " x\n");
  const std::string wire = Must(ParseText(schema->input(), text));
  EXPECT_TRUE(Must(PrintWire(schema->input(), wire)) == text);

  const auto numbered = LoadExample("FixedWords");
  std::string lines;
  for (int i = 1; i <= 30'000; ++i) absl::StrAppend(&lines, "Case #", i, ": ", -7 * i, "\n");
  EXPECT_TRUE(Must(PrintWire(numbered->output(), Must(ParseText(numbered->input(), lines)))) ==
              lines);

  struct FullSink : ByteSink {
    absl::Status Write(absl::string_view /*bytes*/) override {
      ++writes;
      return absl::OutOfRangeError("full");
    }
    int writes = 0;
  } sink;
  EXPECT_EQ(Printer(schema->output()).Print(wire, sink), absl::OutOfRangeError("full"));
  EXPECT_EQ(sink.writes, 1);
}

constexpr char kEveryFeature[] = R"(
    <<"#grid #grid[] #matrix #matrix.cells", "grid[]", "matrix", "nodes", "edges", "cases">>
    repeated bytes grid = 1 [{alphabet: ".#"}];
    repeated Row matrix = 2;
    uint32 nodes = 3 [{min: "1"}];
    repeated Edge edges = 4 [{count: "nodes - 1", tree: {nodes: "nodes" from: "a" to: "b"}}];
    repeated Case cases = 5000;
    message Row { <<"cells">> repeated sint64 cells = 1; }
    message Edge { <<"a'-'b">> require = "a != b"; int32 a = 1; int32 b = 2 [{max: "nodes"}]; }
    message Case {
      <<"'Case #'@':' #name name sorted", "#edges edges... #steps", "steps">>
      string name = 1;
      repeated uint64 sorted = 2 [{increasing: true, distinct: true}];
      repeated Edge edges = 3;
      repeated Step steps = 4;
    }
    message Step {
      <<"op">>
      oneof op {
        int64 add = 1 [tag = "+"]; double scale = 2 [tag = "*"]; bool flag = 3 [tag = "!"];
        Side turn = 4 [tag = "turn"]; Prices buy = 5 [tag = "buy"];
      }
    }
    message Prices { <<"#prices", "prices[]">> repeated double prices = 1 [{decimals: 2}]; }
    enum Side { LEFT = 0 [word = "L"]; RIGHT = 1 [word = "R"]; })";

// Makes valid inputs for kEveryFeature, in protobuf's text format.
class RandomInput {
 public:
  explicit RandomInput(int seed) : random_(seed) {}

  std::string Message() {
    const int width = 1 + Below(4);
    const int columns = Below(4);
    const int nodes = 2 + Below(5);
    std::string text = absl::StrCat("nodes: ", nodes);
    text += Several([&] { return " grid: '" + Word(".#", width) + "'"; });
    text += Several([&] {
      return " matrix {" + Times(columns, [&] { return absl::StrCat(" cells: ", Signed()); }) + "}";
    });
    for (int node = 2; node <= nodes; ++node) {
      absl::StrAppend(&text, " edges {a: ", node, " b: ", 1 + Below(node - 1), "}");
    }
    return text + Several([&] { return Case(); });
  }

  // The same text, with white space that means nothing.
  std::string Loosen(const std::string& text) {
    std::string loose = Word(" \t\n", Below(3));
    for (const char c : text) {
      if (c == ' ' || c == '\n') loose += Word(" \t\r", Below(3));
      loose += c;
      if (c == '\n') loose += Word(" \t\r\n", Below(3));
    }
    return loose;
  }

  int Below(int limit) { return random_.Between(0, limit - 1); }

 private:
  std::string Case() {
    // Lengths on both sides of 128, where a length on the wire takes a second byte.
    std::string text = " cases {name: '" + Word("az#:-0", 1 + Below(140)) + "'";
    uint64_t last = 0;
    text += Several([&] { return absl::StrCat(" sorted: ", last += 1 + Unsigned() / 5); });
    text +=
        Several([&] { return absl::StrCat(" edges {a: ", -Below(9), " b: ", -9 - Below(9), "}"); });
    return text + Several([&] { return " steps {" + Step() + "}"; }) + "}";
  }

  std::string Step() {
    switch (Below(5)) {
      case 0:
        return absl::StrCat("add: ", Signed());
      case 1:
        return absl::StrFormat("scale: %de%d", Signed(), Below(600) - 320);
      case 2:
        return absl::StrCat("flag: ", Below(2));
      case 3:
        return absl::StrCat("turn: ", Below(2));
      default:
        return "buy {" + Several([&] { return absl::StrCat(" prices: ", Below(99999), "e-2"); }) +
               "}";
    }
  }

  // Of every magnitude.
  uint64_t Unsigned() { return random_.Between<uint64_t>(0, UINT64_MAX >> Below(64)); }
  int64_t Signed() { return static_cast<int64_t>(Below(2) == 0 ? Unsigned() : ~Unsigned()); }

  std::string Word(absl::string_view alphabet, int length) {
    return Times(length, [&] { return std::string(1, alphabet[Below(alphabet.size())]); });
  }
  std::string Several(absl::FunctionRef<std::string()> make) { return Times(Below(5), make); }
  static std::string Times(int count, absl::FunctionRef<std::string()> make) {
    std::string text;
    for (int i = 0; i < count; ++i) text += make();
    return text;
  }

  sdk::Random random_;
};

TEST(Properties, PrintThenParseIsTheIdentityWhateverTheWhiteSpace) {
  const auto schema = Must(LoadInput(kEveryFeature));
  Messages messages(*schema);
  for (int seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(absl::StrCat("seed ", seed));
    RandomInput random(seed);
    const std::string wire = messages.Serialize(random.Message());
    const std::string text = Must(PrintWire(schema->input(), wire));
    const std::string parsed = Must(ParseText(schema->input(), text));
    ASSERT_EQ(messages.Describe(parsed), messages.Describe(wire)) << text;
    ASSERT_EQ(Must(schema->CheckInput(wire)), parsed);
    const std::string loose = random.Loosen(text);
    ASSERT_EQ(Must(ParseText(schema->input(), loose, 1 + random.Below(20))), parsed) << loose;
  }
}

}  // namespace
}  // namespace juiz::schema
