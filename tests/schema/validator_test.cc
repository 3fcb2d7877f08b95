// The standalone validator agrees with strict reading, on valid inputs and on damaged ones.

#include <gtest/gtest.h>

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "services/schema/generate/generator.h"
#include "services/schema/generate/random.h"
#include "services/schema/strict.h"
#include "services/schema/validator/validator_source.h"
#include "tests/e2e/fixture.h"
#include "tests/schema/formats.h"
#include "tests/support/juiz_process.h"

namespace juiz::schema {
namespace {

std::string Mutate(std::string text, Random& random) {
  static constexpr const char* kPieces[] = {" ", "\n", "0",  "1", "2", "9",   "-",
                                            ".", "\r", "\t", "S", "a", "\xC3"};
  if (text.empty()) return "\n";
  const auto place = static_cast<size_t>(random.Below(std::ssize(text)));
  const size_t line = text.rfind('\n', place) + 1;
  const char* piece = kPieces[random.Below(std::ssize(kPieces))];
  switch (random.Below(6)) {
    case 0:
      return text.erase(place, 1);
    case 1:
      return text.insert(place + random.Below(2), piece);
    case 2:
      return text.insert(line, text.substr(line, text.find('\n', line) + 1 - line));
    case 3:
      return text.replace(place, 1, piece);
    default:
      // This most often keeps the layout, and breaks a rule.
      const size_t digit = text.find_first_of("0123456789", place);
      return digit == text.npos
                 ? text
                 : text.replace(digit, 1, 1, static_cast<char>('0' + random.Below(10)));
  }
}

class StandaloneValidator : public WithFiles {};

// One program holds them all, since compiling takes most of the time. It is named by its first
// argument.
TEST_F(StandaloneValidator, AgreesWithStrictReading) {
  const std::vector<std::string> names = FormatNames();
  std::string source = Must(ReadFile(SourceRoot() / "services/schema/validator/validator_base.h"));
  std::string main = "int main(int argc, char** argv) {\n";
  for (const std::string& name : names) {
    absl::StrAppend(&source, "namespace of_", name, " {\n", Must(WriteValidator(*Format(name))),
                    "}\n");
    absl::StrAppend(&main, "if (argv[1] == std::string(\"", name, "\")) return of_", name,
                    "::main(argc, argv);\n");
  }
  const Finished built = RunProgram({"/usr/bin/g++", "-std=c++17", "-Wall", "-Werror", "-o",
                                     Path("all"), Write("all.cpp", source + main + "}\n")});
  ASSERT_EQ(built.status, 0) << built.err.substr(0, 4000);

  Random random(20);
  int refused = 0;
  int accepted_mutants = 0;
  for (const std::string& name : names) {
    const auto schema = Format(name);
    Generator generator(schema->input(), {.max_bytes = 1000});
    for (int seed = 0; seed < 60; ++seed) {
      const bool is_mutant = seed % 6 != 0;
      std::string text = Must(generator.Generate(seed, seed / 3));
      if (is_mutant) text = Mutate(std::move(text), random);
      const std::vector<std::string>& groups = schema->input().groups;
      const std::string group = groups.empty() || !is_mutant ? "" : groups[seed % groups.size()];
      const auto strict = group.empty() ? schema : Must(schema->ForGroup(group));
      const std::optional<Violation> violation = CheckStrictly(strict->input(), text);
      const Finished run = RunProgram({Path("all"), name, "secret/" + group}, text);
      ASSERT_TRUE(is_mutant || !violation) << name << ": " << ToString(*violation);
      EXPECT_EQ(run.status, violation ? 43 : 42)
          << name << ": " << absl::CEscape(text) << "\n"
          << run.err << (violation ? ToString(*violation) : "");
      refused += violation.has_value();
      accepted_mutants += is_mutant && !violation;
    }
  }
  EXPECT_GT(refused, 1000);
  EXPECT_GT(accepted_mutants, 200);
}

}  // namespace
}  // namespace juiz::schema
