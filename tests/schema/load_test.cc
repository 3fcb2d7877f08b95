// Loading: expressions, faulty schemas, names that collide, and the built-in problems.

#include <google/protobuf/descriptor.pb.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "juiz/v1/options.pb.h"
#include "services/base/files.h"
#include "tests/schema/schemas.h"
#include "tests/support/support.h"

namespace juiz::schema {
namespace {

// The value with every field at 7, or the error.
std::string Evaluate(const std::string& text) {
  const auto expression = Expression::Parse(text, [](const Reference&) { return 0; });
  return expression.ok() ? FormatNumber(expression->Evaluate({7}))
                         : std::string(expression.status().message());
}

TEST(Expressions, FollowTheGrammar) {
  const std::pair<std::string, std::string> cases[] = {
      {"1 + 2 * 3", "7"},
      {"(1+2)*3", "9"},
      {"10 - 3 - 2", "5"},
      {"2^3^2", "512"},
      {"-2^2", "-4"},
      {"2^-1", "0.5"},
      {"n / 2", "3.5"},
      {"n % 4", "3"},
      {"1e9+7", "1000000007"},
      {"2^63 - 1", "9223372036854775807"},
      {"18446744073709551615 - 1", "18446744073709551614"},
      {"min(n, 3) + max(#a.b, 3) + abs(-1) + floor(-0.5) + sum(a.b)", "17"},
      {"(n == 7) + (n != 7) + (n < 7) + (n <= 7) + (n > 7) + (n >= 7)", "3"},
      {"1 || 0 && 0", "1"},
      {"!n || n < 2 + 3", "0"},
      {"1 / 0", "inf"},
      {"", "expected a number or a field at column 1"},
      {"n +", "expected a number or a field at column 4"},
      {"2n", "expected an operator at column 2"},
      {"n = 1", "expected an operator at column 3"},
      {"(1", "expected \")\" at column 3"},
      {"min(1)", "expected \",\" at column 6"},
      {"1e999", "expected a number in range at column 1"},
      {"sqrt(4)", "there is no function sqrt"},
      {"1 <= n <= 9", "comparisons do not chain; join them with &&"},
      {absl::StrJoin(std::vector(256, 1), "+"), "256"},
      {absl::StrJoin(std::vector(257, 1), "+"), "more than 256 terms"},
      {std::string(100'000, '('), "more than 256 terms"},
  };
  for (const auto& [text, result] : cases) EXPECT_EQ(Evaluate(text), result) << text;
}

struct Fault {
  std::string body;
  std::string error;
};

void ExpectRefused(std::initializer_list<Fault> faults) {
  for (const auto& [body, error] : faults) {
    const absl::Status status = LoadInput(body).status();
    EXPECT_EQ(absl::Status(status.code(), status.message()), absl::InvalidArgumentError(error))
        << body;
  }
}

TEST(Faults, OfTypes) {
  std::string many_fields;
  for (int i = 1; i <= 4097; ++i) absl::StrAppend(&many_fields, "bool f", i, " = ", i, ";");
  ExpectRefused({
      {"float a = 1;", "Input.a: the type float has no text form; use int32, int64 or double"},
      {"map<int32, int32> a = 1;", "Input.a: a map has no order; use a list"},
      {"Input a = 1;", "Input.a: messages are recursive, or nest over 16 deep"},
      {many_fields, "Input.f4097: the schema has over 4,096 fields"},
      {"Gone a = 1;", R"(input.proto: Input.a: "Gone" is not defined.)"},
      {"E a = 1; enum E { A = 0; }", "Input.a: no value of its enum has a (juiz.v1.word)"},
      {R"(E a = 1; enum E { A = 0 [word = "x"]; B = 1 [word = "x"]; })",
       R"(Input.a: "x" is used twice, or is not one word)"},
      {"oneof op { int32 a = 1; }",
       "Input.a: each member of a oneof, and no other, has a one-word (juiz.v1.tag)"},
      {R"(<<"op">> oneof op { int32 a = 1 [tag = "+"]; int32 b = 2 [tag = "+"]; })",
       "Input.b: another member has the same tag"},
  });
}

TEST(Faults, OfLayouts) {
  const auto layout = [](absl::string_view lines) {
    return absl::StrCat("<<", lines, ">> int32 a = 1; repeated int32 v = 2;");
  };
  const std::string glued =
      "Input: two items of its layout cannot be told apart with no space between";
  const std::string blank =
      "Input.v: it needs a count, or a min_count of 1, since blank lines are skipped";
  ExpectRefused({
      {layout(R"("a")"), "Input.v: it is not in its message's layout"},
      {layout(R"("a a v")"), "Input.a: it stands twice in the layout"},
      {layout(R"("b")"), "Input: the layout names b, which is no field of it"},
      {layout(R"("#b")"), "Input: the layout asks for the length of b, which is no field there"},
      {layout(R"("#a")"), "Input.a: # is for lists and words"},
      {layout(R"("a[]")"), "Input.a: it is not a list"},
      {layout(R"("@")"), "Input: @ stands in no list"},
      {layout(R"("'a")"), R"(Input: line "'a": column 2: a quote is not closed)"},
      {layout(R"("a,")"),
       R"(Input: line "a,": column 2: expected a field's name, or fixed words in 'quotes')"},
      {layout(R"("a v", "#v")"),
       "Input.v: its count may stand once in the layout, before the list"},
      {layout(R"("a v[]")"), "Input.v: a line that repeats for it can hold no other field"},
      {layout(R"("v a")"), "Input.v: it needs #v in the layout or a count, since more follows it"},
      {layout(R"("v[]", "a")"),
       "Input.v: it needs #v in the layout or a count, since more follows it"},
      {layout(R"("a", "v")"), blank},
      {R"(<<"v">> repeated int32 v = 1 [{min_count: "0"}];)", blank},
      {R"(<<"#u", "u v">> repeated int32 u = 1; repeated int32 v = 2;)", blank},
      {layout(R"("a#v v")"), glued},
      {layout(R"("a'0' v")"), glued},
      {R"(<<"x'.'">> double x = 1;)", glued},
      {R"(<<"e'-'">> E e = 1; enum E { A = 0 [word = "a-b"]; })", glued},
      {R"(<<"a">> oneof op { int32 a = 1 [tag = "+"]; })",
       "Input.a: the layout must name its oneof instead"},
      {R"(<<"op[]">> oneof op { int32 a = 1 [tag = "+"]; })", "Input: op is a oneof, not a list"},
      {R"(<<"m '.'">> M m = 1; message M { <<"'a'", "'b'">> })",
       "Input.m: its message has several lines, so it cannot share a line"},
  });
}

TEST(Faults, OfRules) {
  const auto rule = [](absl::string_view text) {
    return absl::StrCat(R"(<<"#v v w a z">> repeated int32 v = 1; string w = 2; int32 z = 4;)",
                        "int32 a = 3 [{", text, "}];");
  };
  ExpectRefused({
      {rule(R"(min: "2", max: "1")"), "Input.a: nothing lies between 2 and 1"},
      {rule(R"(max: "1e10")"), "Input.a: the bound 1e10 does not fit in int32"},
      {rule(R"(max: "1 +")"), R"(Input.a: max "1 +": expected a number or a field at column 4)"},
      {rule(R"(max: "n")"), R"(Input.a: max "n": n is no field here)"},
      {rule(R"(max: "w")"), R"(Input.a: max "w": w is not a number)"},
      {rule(R"(max: "v")"), R"x(Input.a: max "v": v has many values; use # or sum())x"},
      {rule(R"(max: "#z")"), R"(Input.a: max "#z": z has no length)"},
      {rule(R"(max: "z")"),
       R"x(Input.a: max "z": z has not been read by then; state the rule with (juiz.v1.require))x"},
      {rule(R"(count: "1")"), "Input.a: count, min_count and max_count are for lists"},
      {rule(R"(alphabet: "a")"),
       "Input.a: length, min_length, max_length and alphabet are for words"},
      {rule("decimals: 2"), "Input.a: decimals is for doubles, and is at most 20"},
      {rule("distinct: true"), "Input.a: distinct is for lists"},
      {rule("increasing: true"),
       "Input.a: increasing and non_decreasing are for lists of numbers or words, or go with "
       "order_by"},
      {rule("tree: {}"), "Input.a: tree is for lists of messages"},
      {R"(<<"w">> string w = 1 [{min: "1"}];)", "Input.w: min and max are for numbers"},
      {R"(<<"op">> require = "a > 0"; oneof op { int32 a = 1 [tag = "+"]; })",
       R"(Input: require "a > 0": a is in a oneof, so it may have no value)"},
      {R"(<<"e">> repeated E e = 1 [{tree: {nodes: "2" from: "a" to: "b"}}];
          message E { <<"a">> int32 a = 1; })",
       "Input.e: tree.from and tree.to must name two integer fields of E"},
  });
}

absl::StatusOr<std::shared_ptr<const Schema>> LoadService(const std::string& file,
                                                          const std::string& package,
                                                          const std::string& service,
                                                          const std::string& method = "Solve") {
  return LoadProto(file,
                   absl::StrCat("syntax = 'proto3'; package ", package, "; message M {} service ",
                                service, " { rpc ", method, "(M) returns (M); }"),
                   absl::StrCat(package, ".", service));
}

TEST(Faults, OfServices) {
  EXPECT_EQ(Schema::Load("\xFF", "S").status().message(),
            "the descriptors are not a FileDescriptorSet");
  EXPECT_EQ(Schema::Load("", "S").status().message(), R"(there is no service "S")");
  EXPECT_EQ(LoadService("a.proto", "a", "S", "Run").status().message(),
            "a.S: its one method must be Solve, with no stream");
  EXPECT_EQ(LoadService("a.proto", "juiz.v1", "S").status().message(),
            "a.proto: names under juiz.v1.* and juiz/v1/ belong to the server");
  EXPECT_EQ(LoadService("grpc/a.proto", "a", "S").status().message(),
            "grpc/a.proto: names under grpc.* and grpc/ belong to the server");
}

TEST(Faults, OfOptionsFromALaterVersion) {
  const auto schema = Must(LoadInput(R"(<<"a">> int32 a = 1;)"));
  const auto loads = [&](bool in_rule, int number) {
    google::protobuf::FileDescriptorSet files;
    EXPECT_TRUE(files.ParseFromString(schema->Descriptors()));
    auto& options = *files.mutable_file()
                         ->rbegin()
                         ->mutable_message_type(0)
                         ->mutable_field(0)
                         ->mutable_options();
    google::protobuf::Message* holder = &options;
    if (in_rule) holder = options.MutableExtension(v1::rule);
    holder->GetReflection()->MutableUnknownFields(holder)->AddVarint(number, 1);
    return Schema::Load(files.SerializeAsString(), std::string(schema->service().full_name())).ok();
  };
  EXPECT_FALSE(loads(/*in_rule=*/true, 99));
  EXPECT_FALSE(loads(/*in_rule=*/false, 58499));
  EXPECT_TRUE(loads(/*in_rule=*/false, 50000)) << "another tool's option";
}

TEST(Schemas, LiveTogetherUnlessTheirNamesCollide) {
  const auto first = Must(LoadService("a.proto", "a", "S"));
  const auto beside = [&](const char* file, const char* package, const char* service) {
    return first->CheckCanLiveWith(*Must(LoadService(file, package, service)));
  };
  EXPECT_EQ(beside("b.proto", "b", "S"), absl::OkStatus());
  EXPECT_EQ(beside("b.proto", "a", "S").message(), "both have the service a.S");
  EXPECT_EQ(beside("b.proto", "a", "T").message(), "both define a.M");
  EXPECT_EQ(beside("a.proto", "b", "S").message(), "they have different files named a.proto");
}

TEST(BuiltInSchemas, ReadAndRewriteTheirPackagesTests) {
  for (const auto& [id, service] : {std::pair("bits", "Bits"),
                                    {"bits-at-most", "BitsAtMost"},
                                    {"gomoku", "Gomoku"},
                                    {"pulosapo", "Pulosapo"},
                                    {"sobe-desce", "SobeDesce"},
                                    {"visita", "Visita"},
                                    {"zip", "Zip"}}) {
    const std::string name = absl::StrReplaceAll(id, {{"-", "_"}});
    const std::string file = absl::StrCat("juiz/problems/", name, "/v1/", name, ".proto");
    const std::string full_name = absl::StrCat("juiz.problems.", name, ".v1.", service, "Service");
    const auto loaded =
        Must(LoadProto(file, Must(ReadFile(SourceRoot() / "proto" / file)), full_name));
    const auto schema = Must(Schema::Load(loaded->Descriptors(), full_name));
    int inputs = 0;
    for (const std::filesystem::path& path :
         std::filesystem::recursive_directory_iterator(SourceRoot() / "plugins" / id / "data")) {
      if (path.extension() != ".in") continue;
      SCOPED_TRACE(path);
      const std::string text = Must(ReadFile(path));
      EXPECT_EQ(Must(PrintWire(schema->input(), Must(ParseText(schema->input(), text)))), text);
      ++inputs;
    }
    EXPECT_GT(inputs, 0) << id;
  }
}

}  // namespace
}  // namespace juiz::schema
