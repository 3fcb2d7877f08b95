#ifndef JUIZ_SERVICES_SCHEMA_STENCIL_H_
#define JUIZ_SERVICES_SCHEMA_STENCIL_H_

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <vector>

#include "absl/strings/string_view.h"

namespace juiz::schema {

inline constexpr size_t kMaxIntegerText = 20;

// The four decimal digits of each number below 10,000, the first in the lowest byte.
inline constexpr auto kFourDigits = [] {
  std::array<uint32_t, 10'000> digits{};
  for (uint32_t i = 1; i < digits.size(); ++i) digits[i] = digits[i / 10] >> 8 | (i % 10) << 24;
  return digits;
}();

// Writes at most kMaxIntegerText bytes, and returns the end of the number.
template <typename Integer>
char* WriteInteger(char* out, Integer value) {
  static_assert(std::endian::native == std::endian::little);
  if (value <= 0 || value >= 100'000'000)
    return std::to_chars(out, out + kMaxIntegerText, value).ptr;
  // to_chars branches on the length, which in a list of answers no processor can predict.
  const auto small = static_cast<uint32_t>(value);
  const uint64_t digits = kFourDigits[small / 10'000] | uint64_t{kFourDigits[small % 10'000]} << 32;
  const int leading_zeros = std::countr_zero(digits) / 8;
  const uint64_t text = (digits | 0x3030'3030'3030'3030) >> 8 * leading_zeros;
  std::memcpy(out, &text, sizeof text);
  return out + sizeof text - leading_zeros;
}

// A line that repeats for each integer of a list, as fixed text with holes for the position and the
// value. Such lines are the bulk of a large output, and filling one in takes no decisions.
class Stencil {
 public:
  enum class Hole { kNone, kPosition, kValue };

  void Add(absl::string_view text) {
    for (const char c : text) {
      if (parts_.back().hole != Hole::kNone || parts_.back().size == kBlock) parts_.emplace_back();
      Part& part = parts_.back();
      part.text[part.size++] = c;
    }
  }

  void Add(Hole hole) {
    if (parts_.back().hole != Hole::kNone) parts_.emplace_back();
    parts_.back().hole = hole;
  }

  // The room that Fill() needs, which is more than the line takes.
  size_t room() const { return parts_.size() * (kBlock + kMaxIntegerText); }

  // Returns the end of the line.
  template <typename Integer>
  char* Fill(char* out, int64_t position, Integer value) const {
    for (const Part& part : parts_) {
      std::memcpy(out, part.text.data(), kBlock);  // A fixed size needs no call.
      out += part.size;
      if (part.hole == Hole::kPosition) out = WriteInteger(out, position);
      if (part.hole == Hole::kValue) out = WriteInteger(out, value);
    }
    return out;
  }

 private:
  static constexpr size_t kBlock = 32;

  struct Part {
    std::array<char, kBlock> text{};
    size_t size = 0;
    Hole hole = Hole::kNone;  // After the text.
  };

  std::vector<Part> parts_ = std::vector<Part>(1);
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_STENCIL_H_
