#include "services/authoring/search_inputs.h"

#include <vector>

namespace juiz {
namespace {

constexpr int64_t kInputsPerBatch = 32;

}  // namespace

SearchInputs::SearchInputs(const v1::Inputs& inputs, InputMaker& maker, const Examiner& examiner,
                           int slots)
    : seed_(inputs.seed()),
      maker_(maker),
      examiner_(examiner),
      lead_(kInputsPerBatch * slots),
      mix_(inputs) {}

Finding SearchInputs::Get(int64_t index, const Cancellation& cancellation) {
  if (examiner_.takes_batches() && index >= SizeMix::kPilot && index % kInputsPerBatch == 0) {
    PrepareBatch(index + lead_, cancellation);
  }
  std::unique_lock lock(mutex_);
  auto prepared = prepared_.extract(index);
  lock.unlock();
  if (prepared) return std::move(prepared.mapped());
  return examiner_.AdmitAndAnswer(Make(index, cancellation), cancellation);
}

void SearchInputs::Pass(int64_t index, int64_t bytes) {
  mix_.Learn(index, bytes);
  // Some were ready too late.
  const std::lock_guard lock(mutex_);
  prepared_.erase(prepared_.begin(), prepared_.upper_bound(index));
}

v1::Origin SearchInputs::OriginOf(int64_t index) const {
  v1::Origin origin;
  origin.set_seed(SeedAt(index));
  origin.set_size(mix_.SizeOf(index));
  return origin;
}

uint64_t SearchInputs::SeedAt(int64_t index) const {
  const bool aims_at_rounding =
      maker_.has_rounding_seeds() && index >= SizeMix::kPilot && index % 4 == 0;
  return SeedOf(seed_, index) + (aims_at_rounding ? schema::kFirstRoundingSeed : 0);
}

Outcome SearchInputs::Make(int64_t index, const Cancellation& cancellation) {
  return maker_.Make(SeedAt(index), mix_.SizeOf(index), cancellation);
}

// Whatever goes wrong here is left for Get to meet again, in its turn.
void SearchInputs::PrepareBatch(int64_t first, const Cancellation& cancellation) {
  std::vector<int64_t> indices;
  std::vector<Test> tests;
  for (int64_t index = first; index < first + kInputsPerBatch; ++index) {
    if (!mix_.IsSmall(index)) continue;
    Outcome made = Make(index, cancellation);
    if (!made.ended_well()) break;
    indices.push_back(index);
    tests.push_back({.input = std::move(made.output)});
  }
  if (tests.empty()) return;
  examiner_.AdmitAndAnswerBatch(tests, cancellation, [&](size_t place, Finding& finding) {
    const std::lock_guard lock(mutex_);
    prepared_.emplace(indices[place], std::move(finding));
  });
}

}  // namespace juiz
