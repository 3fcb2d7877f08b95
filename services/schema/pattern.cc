#include "services/schema/pattern.h"

#include <algorithm>
#include <bitset>
#include <charconv>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::schema {
namespace {

constexpr size_t kMaxPatternBytes = 1024;
constexpr size_t kMaxSteps = 4096;
constexpr size_t kMaxStates = 512;

using Bytes = std::bitset<256>;

absl::Status TooLarge() {
  return absl::InvalidArgumentError(
      "it is too large; state a long word's length with max_length, and repeat with * or +");
}

// A state of a nondeterministic automaton.
struct Step {
  // One of these leads to the step that follows this one.
  Bytes bytes;
  // These can be reached with no byte.
  std::vector<size_t> jumps;
};

// Each method adds the steps of what it reads. They begin at the last step so far, and end at the
// new last step.
class PatternReader {
 public:
  explicit PatternReader(absl::string_view text) : rest_(text) {}

  absl::StatusOr<std::vector<Step>> ReadAll() {
    JUIZ_RETURN_IF_ERROR(Alternatives());
    if (!rest_.empty()) return absl::InvalidArgumentError("a bracket was not opened");
    return std::move(steps_);
  }

 private:
  size_t last() const { return steps_.size() - 1; }

  // Adds a step that can be reached from `from`.
  size_t Branch(size_t from) {
    steps_[from].jumps.push_back(steps_.size());
    steps_.emplace_back();
    return last();
  }

  absl::Status Alternatives() {
    const size_t start = last();
    std::vector<size_t> ends;
    do {
      Branch(start);
      while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') JUIZ_RETURN_IF_ERROR(Repeat());
      ends.push_back(last());
    } while (absl::ConsumePrefix(&rest_, "|"));
    steps_.emplace_back();
    for (const size_t end : ends) steps_[end].jumps.push_back(last());
    return absl::OkStatus();
  }

  // An atom that repeats is read again for each copy.
  absl::Status Repeat() {
    const absl::string_view atom = rest_;
    const size_t first = Branch(last());
    JUIZ_RETURN_IF_ERROR(Atom());
    size_t least = 1;
    size_t most = 1;
    JUIZ_RETURN_IF_ERROR(ReadCounts(least, most));
    const absl::string_view after = rest_;
    std::vector<size_t> starts = {first};
    while (starts.size() < (most == SIZE_MAX ? least : most)) {
      rest_ = atom;
      starts.push_back(Branch(last()));
      JUIZ_RETURN_IF_ERROR(Atom());
    }
    rest_ = after;
    if (most == SIZE_MAX) steps_.back().jumps.push_back(starts.back());
    const size_t end = Branch(last());
    for (size_t i = least; i < starts.size(); ++i) steps_[starts[i]].jumps.push_back(end);
    return absl::OkStatus();
  }

  absl::Status ReadCounts(size_t& least, size_t& most) {
    const char sign = rest_.empty() ? ' ' : rest_[0];
    if (!absl::StrContains("*+?{", sign)) return absl::OkStatus();
    rest_.remove_prefix(1);
    least = sign == '+' ? 1 : 0;
    most = sign == '?' ? 1 : SIZE_MAX;
    if (sign != '{') return absl::OkStatus();
    const auto read = [&](size_t& count) {
      rest_.remove_prefix(std::from_chars(rest_.begin(), rest_.end(), count).ptr - rest_.begin());
    };
    read(least);
    absl::ConsumePrefix(&rest_, ",") ? read(most) : void(most = least);
    if (absl::ConsumePrefix(&rest_, "}") && least <= most && most > 0) return absl::OkStatus();
    return absl::InvalidArgumentError("a count must be {n}, {n,} or {n,m}, and not 0");
  }

  absl::Status Atom() {
    if (steps_.size() > kMaxSteps) return TooLarge();
    if (absl::ConsumePrefix(&rest_, "(")) {
      JUIZ_RETURN_IF_ERROR(Alternatives());
      if (absl::ConsumePrefix(&rest_, ")")) return absl::OkStatus();
      return absl::InvalidArgumentError("a bracket is not closed");
    }
    if (absl::StrContains("*+?{^$", rest_[0])) {
      return absl::InvalidArgumentError(Quoted(rest_.substr(0, 1)) +
                                        " cannot stand there; for the character, put it in [ ]");
    }
    Bytes& bytes = steps_[Branch(last())].bytes;
    if (absl::ConsumePrefix(&rest_, ".")) {
      bytes.set();
    } else if (absl::ConsumePrefix(&rest_, "[")) {
      const bool is_negated = absl::ConsumePrefix(&rest_, "^");
      do {
        JUIZ_RETURN_IF_ERROR(Letters(bytes, /*may_be_range=*/true));
      } while (!absl::ConsumePrefix(&rest_, "]"));
      if (is_negated) bytes.flip();
    } else {
      JUIZ_RETURN_IF_ERROR(Letters(bytes, /*may_be_range=*/false));
    }
    steps_.emplace_back();
    return absl::OkStatus();
  }

  absl::Status Letters(Bytes& bytes, bool may_be_range) {
    const bool is_escaped = absl::ConsumePrefix(&rest_, "\\");
    if (rest_.empty()) return absl::InvalidArgumentError("it ends too soon");
    int first = static_cast<unsigned char>(rest_[0]);
    int final = first;
    rest_.remove_prefix(1);
    if (is_escaped && first == 'd') {
      first = '0';
      final = '9';
    } else if (is_escaped && absl::ascii_isalnum(first)) {
      return absl::InvalidArgumentError("\\d is the only escape that has a letter");
    } else if (may_be_range && rest_.size() > 1 && rest_[0] == '-' && rest_[1] != ']') {
      final = static_cast<unsigned char>(rest_[1]);
      rest_.remove_prefix(2);
    }
    if (first > final) return absl::InvalidArgumentError("a range runs backwards");
    for (int byte = first; byte <= final; ++byte) bytes.set(byte);
    return absl::OkStatus();
  }

  absl::string_view rest_;
  std::vector<Step> steps_{1};
};

// With all that they lead to with no byte, in order.
std::vector<size_t> Closure(const std::vector<Step>& steps, std::vector<size_t> reached) {
  std::vector<bool> seen(steps.size());
  for (const size_t step : reached) seen[step] = true;
  for (size_t i = 0; i < reached.size(); ++i) {
    for (const size_t next : steps[reached[i]].jumps) {
      if (!seen[next]) reached.push_back(next);
      seen[next] = true;
    }
  }
  std::ranges::sort(reached);
  return reached;
}

}  // namespace

absl::StatusOr<Pattern> Pattern::Compile(absl::string_view text) {
  if (text.size() > kMaxPatternBytes) return TooLarge();
  JUIZ_ASSIGN_OR_RETURN(const std::vector<Step> steps, PatternReader(text).ReadAll());
  Pattern pattern{std::string(text)};
  std::vector<std::vector<size_t>> states = {{}, Closure(steps, {0})};
  // By the steps that a byte has led to.
  std::map<std::vector<size_t>, uint16_t> numbers = {{{}, kDead}};
  for (size_t state = 0; state < states.size(); ++state) {
    if (states.size() > kMaxStates) return TooLarge();
    pattern.accepts.push_back(state != kDead && states[state].back() == steps.size() - 1);
    std::array<uint16_t, 256>& next = pattern.next.emplace_back();
    for (size_t byte = 0; byte < next.size(); ++byte) {
      std::vector<size_t> reached;
      for (const size_t step : states[state]) {
        if (steps[step].bytes[byte]) reached.push_back(step + 1);
      }
      const auto [found, is_new] = numbers.try_emplace(reached, states.size());
      if (is_new) states.push_back(Closure(steps, std::move(reached)));
      next[byte] = found->second;
    }
  }
  return pattern;
}

std::optional<Pattern> Pattern::Intersect(const Pattern& other) const {
  using Pair = std::pair<int, int>;
  std::vector<Pair> states = {{kDead, kDead}, {kStart, kStart}};
  std::map<Pair, size_t> numbers = {{states[kStart], kStart}};
  Pattern both;
  for (size_t state = 0; state < states.size(); ++state) {
    if (states.size() > kMaxStates) return std::nullopt;
    const auto [ours, theirs] = states[state];
    both.accepts.push_back(accepts[ours] && other.accepts[theirs]);
    auto& moves = both.next.emplace_back();
    for (size_t byte = 0; byte < moves.size(); ++byte) {
      const Pair to(next[ours][byte], other.next[theirs][byte]);
      if (to.first == kDead || to.second == kDead) continue;
      const auto [found, added] = numbers.try_emplace(to, states.size());
      if (added) states.push_back(to);
      moves[byte] = static_cast<uint16_t>(found->second);
    }
  }
  return both;
}

}  // namespace juiz::schema
