#ifndef JUIZ_SERVICES_SCHEMA_PATTERN_H_
#define JUIZ_SERVICES_SCHEMA_PATTERN_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace juiz::schema {

// A regular expression over bytes, as a deterministic automaton. Matching takes linear time, and
// the generator and an exported validator can follow the same table.
struct Pattern {
  // No word leads on from the first state. Every word starts in the second.
  static constexpr int kDead = 0;
  static constexpr int kStart = 1;

  // docs/schema.md gives the grammar.
  static absl::StatusOr<Pattern> Compile(absl::string_view text);

  // The pattern of the words that match both, or nothing if that would be too large.
  std::optional<Pattern> Intersect(const Pattern& other) const;

  int Next(int state, char byte) const { return next[state][static_cast<unsigned char>(byte)]; }

  bool Matches(absl::string_view word) const {
    int state = kStart;
    for (const char byte : word) state = Next(state, byte);
    return accepts[state];
  }

  std::string text;
  std::vector<std::array<uint16_t, 256>> next;
  std::vector<bool> accepts;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_PATTERN_H_
