#include "services/schema/generate/generator.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/schema/generate/builder.h"

namespace juiz::schema {
namespace {

constexpr int kAttempts = 200;
constexpr int64_t kUsualBytes = 8 * kMiB;

}  // namespace

bool Generator::HasRoundedNumbers() const {
  return std::ranges::any_of(outline_.fields(), [&](const Field* field) {
    if (field->kind == Field::Kind::kDecimal) return true;
    return field->kind == Field::Kind::kInteger && field->bounds.max &&
           outline_[*field].most > kLargestExactInteger;
  });
}

absl::StatusOr<std::string> Generator::Attempt(Builder& builder) {
  Value input;
  if (!builder.Build(input)) return absl::InvalidArgumentError(builder.failure());
  JUIZ_ASSIGN_OR_RETURN(std::string text, codec_.Print(input));
  if (std::ssize(text) > options_.max_bytes) {
    return absl::InvalidArgumentError("it takes over " + FormatBytes(options_.max_bytes));
  }
  JUIZ_RETURN_IF_ERROR(codec_.CheckProduced(text));
  return text;
}

absl::StatusOr<std::string> Generator::Generate(uint64_t seed, int size) {
  size = std::clamp(size, 0, kMaxSize);
  Random random(Random(seed).Next() + size);
  absl::StatusOr<std::string> text;
  int64_t work = 0;
  GeneratorOptions options = options_;
  for (int attempt = 0; attempt < kAttempts && work <= 16 * options.max_bytes; ++attempt) {
    // Rules that a large input seldom meets may be easy for a smaller one.
    if (work > 2 * options.max_bytes) size -= size / 4;
    if (size < kMaxSize && options.max_bytes > kUsualBytes) {
      options.max_bytes = kUsualBytes;
      work = std::min(work, 2 * kUsualBytes);
    }
    Builder builder(outline_, footprint_, options, random, size, attempt / 4);
    if (seed - kFirstRoundingSeed < kRoundingSeeds) builder.AimAtRounding();
    text = Attempt(builder);
    was_capped_ = builder.was_capped();
    if (text.ok()) return text;
    work += builder.work();
  }
  return absl::FailedPreconditionError(
      absl::StrCat("no valid input was found: ", text.status().message()));
}

}  // namespace juiz::schema
