#ifndef JUIZ_SERVICES_AUTHORING_SEARCH_INPUTS_H_
#define JUIZ_SERVICES_AUTHORING_SEARCH_INPUTS_H_

#include <cstdint>
#include <map>
#include <mutex>

#include "services/authoring/examiner.h"
#include "services/authoring/input_maker.h"
#include "services/authoring/size_mix.h"

namespace juiz {

// The numbered inputs of a search, admitted and answered. A call to a plugin's host costs far more
// than a small input does, so those are prepared in batches, a little ahead of the slots. What an
// index gives does not depend on who prepared it.
class SearchInputs {
 public:
  // `maker` and `examiner` must outlive it.
  SearchInputs(const v1::Inputs& inputs, InputMaker& maker, const Examiner& examiner, int slots);

  // Thread-safe, and needs a slot. Past the pilot, only once all of the pilot has been passed.
  Finding Get(int64_t index, const Cancellation& cancellation);

  // Takes each index in order, with the bytes of its input and answer.
  void Pass(int64_t index, int64_t bytes);

  v1::Origin OriginOf(int64_t index) const;

 private:
  uint64_t SeedAt(int64_t index) const;
  Outcome Make(int64_t index, const Cancellation& cancellation);
  void PrepareBatch(int64_t first, const Cancellation& cancellation);

  const uint64_t seed_;
  InputMaker& maker_;
  const Examiner& examiner_;
  // How far ahead a batch starts, so that it is ready before another slot gets there.
  const int64_t lead_;
  SizeMix mix_;

  std::mutex mutex_;
  std::map<int64_t, Finding> prepared_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_SEARCH_INPUTS_H_
