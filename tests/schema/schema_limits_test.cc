// Small schemas and inputs that would take a long time, or a lot of memory.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "services/schema/compile/proto_source.h"
#include "services/schema/generate/generator.h"
#include "tests/schema/schemas.h"
#include "tests/support/outer_cap.h"
#include "tests/support/repeated.h"
#include "tests/support/support.h"

namespace juiz::schema {
namespace {

using ::testing::HasSubstr;

class SchemaLimits : public ::testing::Test {
 protected:
  static std::string Refusal(const std::string& body) {
    return std::string(CompileProto("input.proto", InputProto(body)).status().message());
  }

 private:
  const OuterCap cap_{getpid()};
};

TEST_F(SchemaLimits, AMessageOrAnEnumCountsForEachUse) {
  const std::string uses = "<<\"" + Repeated("f$ ", 1000) + "\">>" + Repeated("Part f$ = $;", 1000);
  for (const std::string& part :
       {"message Part { <<\"" + Repeated("'a' ", 10'000) + "\">> }",
        "message Part { int32 " + Repeated("a", 10'000) + " = 1; }",
        "enum Part { NONE = 0; " + Repeated("V$ = $ [word = \"word$\"];", 1000) + "}"}) {
    EXPECT_THAT(Refusal(uses + part), HasSubstr("over 1 MiB when each message is counted"));
  }
}

TEST_F(SchemaLimits, WhatProtobufWouldTakeLongToBuildIsRefused) {
  const std::string name = Repeated("A", 300'000);
  EXPECT_THAT(Refusal("message " + name + "{" + Repeated("int32 f$ = $;", 15'000) + "}"),
              HasSubstr("full name is over 1,024 bytes"));
  EXPECT_THAT(Refusal("reserved " + Repeated("1,", 100'000) + "1;"),
              HasSubstr("over 1,000 reserved"));
  EXPECT_THAT(Refusal("option (a)" + Repeated(".a", 100'000) + " = 1;"), HasSubstr("over 64 dots"));
}

TEST_F(SchemaLimits, ConditionsAreHeldToTheirLimit) {
  EXPECT_THAT(Refusal(Repeated("require = \"1 < 2 && 2 < 3\";", 5000)), HasSubstr("over 64 KiB"));
}

TEST_F(SchemaLimits, CountsThatFollowFromTwoEarlierOnesAreGenerated) {
  std::string body = R"(<<"n", )" + Repeated("\"a$\", ", 79) + R"("a80">>
    int32 n = 100 [{min: "1", max: "3"}];)";
  for (int i = 1; i <= 80; ++i) {
    const std::string count = i < 3 ? "n" : absl::StrCat("min(#a", i - 1, ", #a", i - 2, ")");
    absl::StrAppend(&body, "repeated bool a", i, " = ", i, " [{count: \"", count, "\"}];");
  }
  const auto schema = Must(LoadInput(body));
  EXPECT_EQ(std::ranges::count(Must(Generator(schema->input()).Generate(1, 50)), '\n'), 81);
}

TEST_F(SchemaLimits, AnInputsWorkIsBoundedByItsSize) {
  const auto schema = Must(
      LoadInput(R"(<<"#rows", "rows">> repeated Row rows = 1; message Empty {} message Row { <<")" +
                Repeated("f$ ", 2000) + "\">>" + Repeated("Empty f$ = $;", 2000) + "}"));
  EXPECT_TRUE(ParseText(schema->input(), "100").ok());
  EXPECT_THAT(std::string(ParseText(schema->input(), "900000").status().message()),
              HasSubstr("too many empty parts"));
}

}  // namespace
}  // namespace juiz::schema
