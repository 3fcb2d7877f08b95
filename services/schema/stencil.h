#ifndef JUIZ_SERVICES_SCHEMA_STENCIL_H_
#define JUIZ_SERVICES_SCHEMA_STENCIL_H_

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"

namespace juiz::schema {

inline constexpr size_t kMaxIntegerText = 20;

// Writes at most kMaxIntegerText bytes, and returns their end.
template <typename Integer>
char* WriteInteger(char* out, Integer value) {
  char* const end = out + kMaxIntegerText;
  // Most numbers fit 32 bits, where division is quicker.
  return std::in_range<uint32_t>(value) ? std::to_chars(out, end, static_cast<uint32_t>(value)).ptr
                                        : std::to_chars(out, end, value).ptr;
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
