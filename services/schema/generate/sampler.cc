#include "services/schema/generate/sampler.h"

#include <algorithm>
#include <bit>

#include "services/schema/generate/chooser.h"
#include "services/schema/generate/generator.h"

namespace juiz::schema {
namespace {

constexpr int kFailuresToLoosen = 3;

int BitWidth(absl::int128 magnitude) {
  return absl::Int128High64(magnitude) != 0
             ? 64
             : static_cast<int>(std::bit_width(absl::Int128Low64(magnitude)));
}

// The part of the range nearest to zero. Its width is about that of the whole to the power of
// scale / kMaxSize.
Range Window(Range range, int scale) {
  if (scale >= kMaxSize) return range;
  const int exponent = BitWidth(range.high - range.low) * scale;
  const absl::int128 power = absl::int128(1) << (exponent / kMaxSize);
  const absl::int128 radius =
      std::max<absl::int128>(power + power * (exponent % kMaxSize) / kMaxSize, 1 + scale / 4);
  const absl::int128 origin = range.Clamp(0);
  return {range.Clamp(origin - radius), range.Clamp(origin + radius)};
}

}  // namespace

Sampler::Sampler(const Outline& outline, Random& random, int size, int failures_so_far)
    : failures(failures_so_far),
      outline_(outline),
      random_(random),
      size_(size),
      extreme_(size > 0 && random.OneIn(size == kMaxSize ? 5 : 24)),
      wide_(size > 0 && random.OneIn(4)),
      styles_(outline.plan().field_count) {}

int64_t Sampler::Budget(int64_t bytes) const {
  constexpr int64_t kUnit = 128;
  if (failures >= kFailuresToLoosen) return bytes;
  return std::min(bytes,
                  kUnit * (3 + static_cast<int64_t>(Window({0, bytes / kUnit}, size_).high)));
}

absl::int128 Sampler::Draw(const Field& field, Range range) {
  if (failures >= kFailuresToLoosen) {
    return Remember(random_.OneIn(3) ? EdgeCase(range)
                                     : random_.In(Window(range, size_ + 4 * failures)));
  }
  Style& style = styles_[field.id];
  if (style.epoch != epoch_) style = NewStyle(field, range);
  if (aims_at_rounding_ && range.high > kLargestExactInteger)
    return Remember(NearSquare(Window(range, style.scale)));
  style.previous = Follow(style, Window(range, style.scale));
  ++style.drawn;
  return Remember(style.previous);
}

absl::int128 Sampler::DrawSize(Range range, bool of_cases) {
  // An empty list is worth a test, but not half of the small ones.
  if (range.low == 0 && range.high > 0 && !random_.OneIn(12)) range.low = 1;
  if (of_cases && random_.OneIn(2)) return range.Clamp(1 + random_.Below(size_ == 0 ? 1 : 5) / 2);
  int scale = size_;
  if (failures >= kFailuresToLoosen) {
    scale = static_cast<int>(random_.Below(std::min(kMaxSize, size_ + 2 * failures) + 1));
  } else if (extreme_) {
    return Remember(Window(range, scale).high);
  } else if (random_.OneIn(16)) {
    return Remember(range.low);
  } else if (random_.OneIn(6)) {
    scale = static_cast<int>(random_.Below(size_ + 1));
  }
  const Range window = Window(range, scale);
  const int64_t choice = random_.Below(8);
  if (choice < (scale == kMaxSize ? 5 : 2)) return Remember(window.high);
  if (choice < 6) return Remember(random_.In({(window.low + window.high) / 2, window.high}));
  return Remember(EdgeCase(window));
}

Sampler::Style Sampler::NewStyle(const Field& field, Range range) {
  using enum Mode;
  Style style{.epoch = epoch_, .scale = size_};
  // A short range costs nothing to use whole, and nor does one that follows a count.
  const absl::int128 span = range.high - range.low;
  const bool cheap = span <= 128 || field.bounds_vary;
  if (cheap ? !random_.OneIn(span <= 16 || field.bounds_vary ? 8 : 3)
            : wide_ && !random_.OneIn(3)) {
    style.scale = kMaxSize;
  } else if (size_ > 0 && random_.OneIn(4)) {
    style.scale = static_cast<int>(random_.Below(std::min(kMaxSize, 2 * size_)));
  }

  constexpr Mode kModes[] = {kUniform, kUniform,  kUniform,  kUniform,  kUniform,
                             kUniform, kEdgeCase, kEdgeCase, kEdgeCase, kHighest,
                             kLowest,  kLowest,   kCycle,    kCycle,    kFew,
                             kFew,     kNarrow,   kRuns,     kDrift,    kDrift};
  style.mode = outline_[field].in_list ? kModes[random_.Below(std::ssize(kModes))] : kEdgeCase;
  constexpr int kNoises[] = {0, 0, 0, 2, 4, 8, 32, 512};
  style.noise = kNoises[random_.Below(std::ssize(kNoises))];
  style.period =
      1 + static_cast<int>(random_.Below(random_.OneIn(4) ? std::ssize(style.pattern) : 3));
  style.drift = static_cast<int>(random_.Below(3)) - 1;
  if (extreme_ && !random_.OneIn(field.bounds_vary ? 2 : 8)) {
    style.scale = kMaxSize;
    style.mode = range.low < 0 && random_.OneIn(3) ? kLowest : kHighest;
    style.noise *= 8;
  }
  return style;
}

absl::int128 Sampler::Follow(Style& style, Range range) {
  if (style.drawn < style.period) {
    style.pattern[style.drawn] = random_.OneIn(2) ? EdgeCase(range) : random_.In(range);
  }
  if (style.noise > 0 && style.mode != Mode::kEdgeCase && random_.OneIn(style.noise))
    return random_.In(range);
  const absl::int128 previous = style.drawn == 0 ? style.pattern[0] : style.previous;
  switch (style.mode) {
    case Mode::kUniform:
      break;
    case Mode::kEdgeCase:
      return EdgeCase(range);
    case Mode::kHighest:
      return range.high;
    case Mode::kLowest:
      return range.low;
    case Mode::kCycle:
      return range.Clamp(style.pattern[style.drawn % style.period]);
    case Mode::kFew:
      return range.Clamp(
          style.pattern[random_.Below(std::min<int64_t>(style.drawn + 1, style.period + 1)) %
                        style.period]);
    case Mode::kNarrow:
      return range.Clamp(style.pattern[0] + random_.In({-style.period, style.period}));
    case Mode::kRuns:
      if (!random_.OneIn(2 * style.period)) return range.Clamp(previous);
      break;
    case Mode::kDrift: {
      const absl::int128 step =
          style.drift == 0 ? random_.In({-1, 1}) : style.drift * random_.In({1, style.period});
      if (range.Contains(previous + step)) return previous + step;
      return step > 0 ? range.low : range.high;
    }
  }
  return random_.In(range);
}

absl::int128 Sampler::EdgeCase(Range range) {
  const int sign = range.high <= 0 || (range.low < 0 && random_.OneIn(2)) ? -1 : 1;
  const int bits = BitWidth(sign < 0 ? -range.low : range.high);
  const absl::int128 nudge = random_.OneIn(3) ? 0 : random_.In({-1, 1});
  const int64_t choice = random_.Below(20);
  absl::int128 value = range.high + 1;
  if (choice < 3) {
    value = range.Clamp(range.low + nudge);
  } else if (choice < 7) {
    value = range.Clamp(range.high + nudge);
  } else if (choice < 11 && remembered_ > 0) {
    const int64_t age =
        random_.OneIn(2) ? 0 : random_.Below(std::min<int64_t>(remembered_, recent_.size()));
    value = recent_[(remembered_ - 1 - age) % recent_.size()] + random_.In({-1, 1});
  } else if (choice < 13) {
    value = sign * (absl::int128(1) << random_.Below(bits + 1)) + nudge;
  } else if (choice < 14) {
    value = sign;
    for (int64_t digits = random_.Below(bits * 3 / 10 + 1); digits > 0; --digits) value *= 10;
    value += nudge;
  } else if (choice < 15) {
    value = range.low < 0 ? nudge
                          : random_.In(Window(range, static_cast<int>(random_.Below(kMaxSize))));
  }
  return range.Contains(value) ? value : random_.In(range);
}

// Of an odd square, a quarter is next to some k(k + 1), and an eighth to a triangular number.
absl::int128 Sampler::NearSquare(Range range) {
  const int shift = static_cast<int>(random_.Below(4));
  const auto value_of = [&](absl::int128 root) { return (root * root) >> shift; };
  const auto last_root = [&](absl::int128 most) {
    return LastThat({0, int64_t{1} << 34},
                    [&](absl::int128 root) { return value_of(root) <= most; });
  };
  const absl::int128 root = random_.In({last_root(range.low), last_root(range.high)});
  return range.Clamp(value_of(root) + random_.In({-1, 1}));
}

absl::int128 Sampler::Remember(absl::int128 value) {
  return recent_[remembered_++ % recent_.size()] = value;
}

}  // namespace juiz::schema
