#include "services/authoring/size_mix.h"

#include <algorithm>

#include "services/authoring/input_maker.h"

namespace juiz {
namespace {

using schema::kMaxSize;

constexpr int kBandWidth = 10;
// The pilot has this many small inputs, then two in each of the other bands, then the largest.
constexpr int64_t kSmall = 44;
constexpr int kSmallSizes = 3 * kBandWidth;
// Starting a program costs about as much as making, reading and checking this many bytes.
constexpr int64_t kBytesOfARun = 16 * kKiB;

}  // namespace

SizeMix::SizeMix(const v1::Inputs& inputs) : inputs_(inputs) {}

int SizeMix::ScaleOf(int64_t index) const {
  if (index < kSmall) return static_cast<int>(index * kSmallSizes / kSmall);
  if (index < kPilot) {
    return std::min(kMaxSize, kSmallSizes + static_cast<int>(index - kSmall) * kBandWidth / 2);
  }
  const uint64_t bits = Scramble(~inputs_.seed(), index);
  const auto band =
      std::ranges::upper_bound(weights_, bits / kBandWidth % weights_.back()) - weights_.begin();
  return std::min(kMaxSize, static_cast<int>(band * kBandWidth + bits % kBandWidth));
}

int SizeMix::SizeOf(int64_t index) const {
  if (inputs_.has_size()) return static_cast<int>(inputs_.size());
  const int largest = inputs_.has_max_size() ? static_cast<int>(inputs_.max_size()) : kMaxSize;
  return ScaleOf(index) * largest / kMaxSize;
}

bool SizeMix::IsSmall(int64_t index) const {
  const int band = ScaleOf(index) / kBandWidth;
  return bytes_[band] < samples_[band] * kBytesOfARun / 4;
}

void SizeMix::Learn(int64_t index, int64_t bytes) {
  if (index >= kPilot) return;
  const int learnt = ScaleOf(index) / kBandWidth;
  bytes_[learnt] += bytes;
  ++samples_[learnt];
  if (index < kPilot - 1) return;

  int64_t cost = 0;
  uint64_t total = 0;
  for (int band = 0; band < kBands; ++band) {
    cost = std::max(cost, kBytesOfARun + bytes_[band] / samples_[band]);
    // Overflows and slow solutions often show only at the very largest.
    const uint64_t share = band == kBands - 1 ? 3 : 1;
    weights_[band] = total += share * (1 + 4 * kGiB / cost);
  }
}

}  // namespace juiz
