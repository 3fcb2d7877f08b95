#include "tests/schema/schemas.h"

#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "juiz/v1/options.pb.h"
#include "services/base/status.h"
#include "services/schema/parser.h"
#include "services/schema/printer.h"

namespace juiz::schema {
namespace {

namespace pb = google::protobuf;

// Each piece overwrites the last, as a file reader's does.
class PieceSource final : public ByteSource {
 public:
  PieceSource(absl::string_view text, size_t piece_size) : rest_(text), piece_size_(piece_size) {}

  absl::string_view Next() override {
    piece_ = std::string(rest_.substr(0, piece_size_));
    rest_.remove_prefix(piece_.size());
    return piece_;
  }

 private:
  absl::string_view rest_;
  size_t piece_size_;
  std::string piece_;
};

constexpr Example kExamples[] = {
    {"Integers",
     R"(<<"a b c", "d e f g">> int32 a = 1; int64 b = 2; uint32 c = 3; uint64 d = 4;
        sint32 e = 5; sint64 f = 6; bool g = 300;)",
     "-2147483648 -9223372036854775808 4294967295\n18446744073709551615 -1 9223372036854775807 1\n",
     "a: -2147483648 b: -9223372036854775808 c: 4294967295 d: 18446744073709551615 e: -1 "
     "f: 9223372036854775807 g: true"},
    {"Decimals", R"(<<"free fixed">> double free = 1; double fixed = 2 [{decimals: 3}];)",
     "0.1 -1.250\n", "free: 0.1 fixed: -1.25"},
    {"Words",
     R"(<<"#name name", "raw side">> string name = 1; bytes raw = 2; Side side = 3;
        enum Side { NONE = 0; LEFT = 1 [word = "<"]; RIGHT = -2 [word = ">"]; })",
     "5 Jo\xC3\xA3o\n\xFF >\n", R"(name: "Jo\303\243o" raw: "\377" side: RIGHT)"},
    {"CountedLine",
     R"(<<"#values k", "values">> int32 k = 1;
        repeated int32 values = 2 [{increasing: true, max: "k"}];)",
     "3 9\n-1 0 7\n", "k: 9 values: [-1, 0, 7]"},
    {"EmptyLine", R"(<<"#values", "values", "k">> repeated int32 values = 1; int32 k = 2;)",
     "0\n\n4\n", "k: 4"},
    {"CountedLines", R"(<<"#values", "values[]">> repeated double values = 1 [{distinct: true}];)",
     "2\n1.5\n2\n", "values: [1.5, 2]"},
    {"Tree",
     R"(<<"cities", "roads">> int32 cities = 1;
        repeated Road roads = 2 [{count: "cities - 1", tree: {nodes: "cities" from: "a" to: "b"}}];
        message Road { <<"a b">> int32 a = 1; int32 b = 2; })",
     "3\n1 2\n3 2\n", "cities: 3 roads {a: 1 b: 2} roads {a: 3 b: 2}"},
    {"Matrix",
     R"(<<"#rows #rows.cells", "rows">> repeated Row rows = 1;
        message Row { <<"cells">> repeated int32 cells = 1; })",
     "2 3\n1 2 3\n4 5 6\n", "rows {cells: [1, 2, 3]} rows {cells: [4, 5, 6]}"},
    {"Grid", R"(<<"#rows #rows[]", "rows[]">> repeated string rows = 1 [{alphabet: ".#"}];)",
     "2 3\n.#.\n##.\n", R"(rows: [".#.", "##."])"},
    {"Cases",
     R"(<<"#cases", "cases">> repeated Case cases = 1;
        message Case { <<"#values", "values">> repeated int32 values = 1; })",
     "2\n1\n5\n2\n6 7\n", "cases {values: 5} cases {values: [6, 7]}"},
    {"UntilTheEnd",
     R"(<<"rows">> repeated Row rows = 1;
        message Row { <<"words">> repeated string words = 1 [{min_count: "1"}]; })",
     "a b\nc\n", R"(rows {words: ["a", "b"]} rows {words: "c"})"},
    {"RestOfLine",
     R"(<<"k values", "last">> int32 k = 1; repeated int32 values = 2; int32 last = 3;)", "1\n2\n",
     "k: 1 last: 2"},
    {"Operations",
     R"(<<"#steps", "steps">> repeated Step steps = 1;
        message Step { <<"op">> oneof op {
          int32 add = 1 [tag = "+"]; Range ask = 2 [tag = "?"]; Nothing undo = 3 [tag = "undo"]; } }
        message Range { <<"from to">> int32 from = 1; int32 to = 2; }
        message Nothing {})",
     "3\n+ 0\nundo\n? 1 2\n", "steps {add: 0} steps {undo {}} steps {ask {from: 1 to: 2}}"},
    {"FixedWords", R"(<<"'Case #'@':' answers[]">> repeated int32 answers = 1;)",
     "Case #1: 12\nCase #2: -3\n", "answers: [12, -3]"},
    {"LongFixedWords",
     R"(<<"'The largest number that fits in register' @ 'is' v[]'.'">> repeated uint64 v = 1;)",
     "The largest number that fits in register 1 is 18446744073709551615.\n",
     "v: 18446744073709551615"},
    {"Glued", R"(<<"key'='hour':'minute">> string key = 1; int32 hour = 2; int32 minute = 3;)",
     "at=12:30\n", R"(key: "at" hour: 12 minute: 30)"},
    {"MessagesOnOneLine",
     R"(<<"origin #points points...">> Point origin = 1; repeated Point points = 2;
        message Point { <<"x y">> int32 x = 1; int32 y = 2; })",
     "0 0 2 1 2 3 4\n", "origin {} points {x: 1 y: 2} points {x: 3 y: 4}"},
    {"BlankLineAfterEachCase",
     R"(<<"cases">> repeated Case cases = 1;
        message Case { <<"'Test' @", "answer", "">> int32 answer = 1; })",
     "Test 1\n5\n\nTest 2\n6\n\n", "cases {answer: 5} cases {answer: 6}"},
    {"UntilALine",
     R"(<<"cases", "last">> repeated Case cases = 1 [{until: "0 0"}]; int32 last = 2;
        message Case { <<"a b">> require = "a != 0 || b != 0"; int32 a = 1; int32 b = 2; })",
     "0 1\n0 10\n5 0\n0 0\n7\n", "cases {b: 1} cases {b: 10} cases {a: 5} last: 7"},
    {"UntilWithinUntil",
     R"(<<"rows">> repeated Row rows = 1 [{until: "-1 -1"}];
        message Row { <<"v">> repeated int32 v = 1 [{until: "-1", min: "-20", max: "-2"}]; })",
     "-10 -1\n-1\n-3 -12 -1\n-1 -1\n", "rows {v: -10} rows {} rows {v: [-3, -12]}"},
    {"UntilAWord", R"(<<"names[]">> repeated string names = 1 [{until: "end"}];)",
     "e\nen\nends\nend\n", R"(names: ["e", "en", "ends"])"},
    {"Triangle",
     R"(<<"#rows", "rows">> repeated Row rows = 1;
        message Row { <<"cells">> repeated int32 cells = 1 [{count: "@", max: "@"}]; })",
     "3\n1\n0 2\n1 1 3\n", "rows {cells: 1} rows {cells: [0, 2]} rows {cells: [1, 1, 3]}"},
    {"EmptyWords",
     R"(<<"#a a k", "#b", "b", "k2 c">> string a = 1 [{allow_empty: true}]; int32 k = 2;
        string b = 3 [{allow_empty: true}]; int32 k2 = 4; string c = 5 [{allow_empty: true}];)",
     "0  5\n0\n\n6 \n", "k: 5 k2: 6"},
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Schema>> LoadProto(const std::string& name,
                                                        const std::string& text,
                                                        const std::string& service) {
  pb::FileDescriptorSet files;
  for (const pb::FileDescriptor* file : WithImports(*v1::Rule::descriptor()->file())) {
    file->CopyTo(files.add_file());
  }
  pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  pb::io::Tokenizer tokenizer(&stream, nullptr);
  pb::FileDescriptorProto& file = *files.add_file();
  if (!pb::compiler::Parser().Parse(&tokenizer, &file)) {
    return absl::InternalError("not a .proto file: " + text);
  }
  file.set_name(name);
  return Schema::Load(files.SerializeAsString(), service);
}

std::string InputProto(absl::string_view body) {
  const std::string expanded =
      absl::StrReplaceAll(body, {{"<<", "option (juiz.v1.layout) = {lines: ["},
                                 {">>", "]};"},
                                 {"[{", "[(juiz.v1.rule) = {"},
                                 {"require =", "option (juiz.v1.require) ="},
                                 {"produce_only =", "option (juiz.v1.produce_only) ="},
                                 {"group =", "option (juiz.v1.group) ="},
                                 {"[tag =", "[(juiz.v1.tag) ="},
                                 {"[word =", "[(juiz.v1.word) ="}});
  return absl::StrCat(R"(syntax = "proto3"; import "juiz/v1/options.proto";
                                   service Solver { rpc Solve(Input) returns (Input); }
                                   message Input {)",
                      expanded, "}");
}

absl::StatusOr<std::shared_ptr<const Schema>> LoadInput(absl::string_view body) {
  return LoadProto("input.proto", InputProto(body), "Solver");
}

absl::StatusOr<std::string> ParseText(const Plan& plan, absl::string_view text, size_t piece_size) {
  PieceSource source(text, piece_size);
  std::string wire;
  const std::optional<Violation> violation = Parser(plan).Parse(source, wire);
  if (violation) return absl::InvalidArgumentError(ToString(*violation));
  return wire;
}

absl::StatusOr<std::string> PrintWire(const Plan& plan, absl::string_view wire) {
  StringSink text;
  JUIZ_RETURN_IF_ERROR(Printer(plan).Print(wire, text));
  return text.bytes;
}

absl::Span<const Example> Examples() { return kExamples; }

}  // namespace juiz::schema
