#include "services/problem/formats/icpc/plan_command.h"

#include <openssl/sha.h>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "services/base/arguments.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/base/units.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"

namespace juiz {
namespace {

constexpr uint32_t kSeedMask = 0x7fffffff;

// The last 31 bits of the text's SHA-512, as in BAPCtools.
uint32_t SeedOfText(const std::string& text) {
  unsigned char digest[SHA512_DIGEST_LENGTH];
  SHA512(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest);
  uint32_t bits = 0;
  for (const unsigned char byte : digest) bits = bits << 8 | byte;
  return bits & kSeedMask;
}

// Turns each "{seed:7}" into "{seed}", and gives how many seeds there are. The number is only there
// to make the command differ from others.
int PlainSeeds(std::string& word) {
  constexpr absl::string_view kOpening = "{seed";
  int seeds = 0;
  for (size_t at = 0; (at = word.find(kOpening.data(), at)) != word.npos;) {
    at += kOpening.size();
    const size_t end = word[at] == ':' ? word.find_first_not_of("0123456789", at + 1) : at;
    if (end == word.npos || end == at + 1 || word[end] != '}') continue;
    word.erase(at, end - at);
    if (++seeds > 1) break;
  }
  return seeds;
}

}  // namespace

Words PlannedTest::Arguments(int attempt) const {
  const std::string number = absl::StrCat((seed + attempt) & kSeedMask);
  Words words = arguments;
  for (std::string& word : words) absl::StrReplaceAll({{"{seed}", number}}, &word);
  return words;
}

absl::Status ReadPlanCommand(std::string command, const std::string& salt,
                             const PlanRepetition& repetition, PlannedTest& test) {
  SpendMemory(2 * command.size() + salt.size());
  const int64_t count = repetition.count.value_or(1);
  const bool is_numbered =
      repetition.count && absl::StrReplaceAll({{"{count}", absl::StrCat(count)}}, &command) > 0;
  test.seed = SeedOfText(absl::StrCat(salt, count == 1 ? "" : absl::StrCat(":", count - 1),
                                      absl::StripAsciiWhitespace(command)));
  std::optional<Words> words = SplitArguments(command);
  if (!words) return Refuse("a quotation mark in the command is never closed");
  test.arguments = *std::move(words);
  SpendMemory(test.arguments);
  if (test.arguments.empty()) return Refuse("the command is empty");
  test.generator = std::move(test.arguments[0]);
  test.arguments.erase(test.arguments.begin());
  int seeds = 0;
  for (std::string& word : test.arguments) {
    absl::StrReplaceAll({{"{name}", kGeneratedName}}, &word);
    seeds += PlainSeeds(word);
  }
  if (seeds > 1) return Refuse("a command may have only one {seed}");
  if (seeds > 0 || is_numbered) test.is_repeat = false;
  return absl::OkStatus();
}

absl::Status ReadSchemaArguments(const PlanRepetition& repetition, PlannedTest& test) {
  constexpr uint64_t kLargestSize = 100;
  v1::Inputs& inputs = test.from_schema.emplace();
  inputs.set_seed(test.seed);
  if (repetition.total > 1)
    inputs.set_size(repetition.index * kLargestSize / (repetition.total - 1));
  test.generator.clear();
  test.is_repeat = false;
  const Words words = test.Arguments(0);
  for (size_t i = 0; i < words.size(); i += 2) {
    const std::string& flag = words[i];
    const std::string value = i + 1 < words.size() ? words[i + 1] : "";
    uint64_t number = 0;
    const bool is_number = absl::SimpleAtoi(value, &number);
    if (flag == "--group" && !value.empty() && IsUtf8(value)) {
      inputs.set_group(value);
    } else if (flag == "--seed" && is_number) {
      inputs.set_seed(number);
    } else if (flag == "--size" && is_number && number <= kLargestSize) {
      inputs.set_size(number);
    } else if (flag == "--input-limit" && is_number && number >= 1 && number <= kGiB / kMiB) {
      inputs.set_max_bytes(number * kMiB);
    } else {
      return Refuse(
          "`schema` takes --seed N, --size N up to 100, --group NAME and --input-limit "
          "MIB up to 1024, but not ",
          Quoted(absl::StripSuffix(absl::StrCat(flag, " ", value), " ")));
    }
  }
  return absl::OkStatus();
}

}  // namespace juiz
