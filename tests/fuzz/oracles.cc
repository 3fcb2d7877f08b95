#include "tests/fuzz/oracles.h"

#include <cstdlib>
#include <iostream>

#include "absl/strings/match.h"
#include "services/base/text.h"
#include "services/schema/shrink/shrinker.h"
#include "tests/schema/schemas.h"

namespace juiz::schema {

void Require(bool holds, absl::string_view what) {
  if (holds) return;
  std::cerr << "It does not hold that " << what << ".\n";
  std::abort();
}

const Schema& ExampleSchema(size_t index) {
  static const auto schemas = [] {
    std::vector<std::shared_ptr<const Schema>> loaded;
    for (const Example& example : Examples()) loaded.push_back(LoadInput(example.body).value());
    return loaded;
  }();
  return *schemas[index % schemas.size()];
}

void CheckText(const Plan& plan, absl::string_view text) {
  const absl::StatusOr<std::string> wire = ParseText(plan, text);
  // A few bytes can stand for a million empty rows, which would take all of the fuzzer's time.
  if (wire.ok() ? wire->size() > 10'000 : wire.status().message().find("million") != text.npos) {
    return;
  }
  Require(ParseText(plan, text, 1 + text.size() % 5) == wire, "pieces change nothing");
  if (!wire.ok()) {
    const absl::string_view message = wire.status().message();
    Require(Printable(message) == message, "a violation is printable");
    return;
  }
  const absl::StatusOr<std::string> printed = PrintWire(plan, *wire);
  Require(printed.ok(), "what is parsed can be printed");
  Require(ParseText(plan, *printed) == wire, "what is printed parses to the same bytes");
}

void CheckShrinking(const Plan& plan, absl::string_view text) {
  const absl::StatusOr<std::string> wire = ParseText(plan, text);
  if (!wire.ok() || wire->size() > 10'000 || absl::StartsWith(text, kByteOrderMark)) return;
  const auto shrinker = Shrinker::Create(plan, std::string(text));
  Require(shrinker.ok(), "a valid text can be shrunk");
  for (const std::string& candidate : (*shrinker)->Next(8)) {
    Require(ParseText(plan, candidate).ok(), "a candidate is valid");
    CheckText(plan, candidate);
  }
}

}  // namespace juiz::schema
