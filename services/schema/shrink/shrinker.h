// Reduces an input, while it stays valid, for a caller who knows which inputs are of interest.
//
//   while (!shrinker->done() && there is time) {
//     const std::vector<std::string> batch = shrinker->Next(slots);
//     if (batch[i] is the first that still fails) shrinker->Accept(i);
//   }
//   Show(shrinker->best());

#ifndef JUIZ_SERVICES_SCHEMA_SHRINK_SHRINKER_H_
#define JUIZ_SERVICES_SCHEMA_SHRINK_SHRINKER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "services/base/units.h"
#include "services/schema/shrink/passes.h"

namespace juiz::schema {

// For one thread. The plan, an input's, must outlive it.
class Shrinker {
 public:
  static constexpr int64_t kMaxBytes = 32 * kMiB;

  // INVALID_ARGUMENT if the parser refuses `text`, which need not obey the `produce_only` rules.
  // RESOURCE_EXHAUSTED if it is longer than `max_bytes`.
  static absl::StatusOr<std::unique_ptr<Shrinker>> Create(const Plan& plan, std::string text,
                                                          int64_t max_bytes = kMaxBytes);

  // Up to `limit` candidates, the smallest first. The parser has accepted each, `produce_only`
  // rules included. Each is shorter than best() as the printer writes it, or as long and earlier in
  // byte order, and none is ever offered twice.
  //
  // Those of the last batch that were not accepted count as rejected, whether they passed or broke
  // a rule that only the caller knows. A call does a bounded amount of work, so a batch may be
  // short, or empty, before done().
  std::vector<std::string> Next(size_t limit);

  // Makes this candidate of the last batch the best. Call it at most once for a batch. Of several
  // that still fail, accept the first: the others are not offered again.
  void Accept(size_t index);

  // Whether every candidate that best() gives has been rejected. This always comes about.
  bool done() const { return done_; }

  // The last candidate accepted, or else the text given at the start.
  const std::string& best() const { return best_; }

 private:
  // One edit of one pass, in a round of some effort.
  struct Step {
    int64_t effort = 2;
    size_t pass = 0;
    int level = kTopLevel;
    int64_t index = 0;
    bool progressed = false;  // Whether this round has found a smaller input.
  };

  struct Candidate {
    std::string text;
    Step step;
  };

  explicit Shrinker(const Plan& plan);

  absl::Status Start(std::string text);
  // Moves on to the next step that exists. Returns false if there is none.
  bool Seek();
  // The text that the current step gives, if that is worth offering.
  std::optional<std::string> Try(int64_t& work);

  const Outline outline_;
  ValueCodec codec_;
  std::vector<Pass> passes_;

  std::string best_;
  std::string printed_;  // The best input, as the printer writes it.
  Value input_;          // The best input, parsed.

  Step step_;
  std::optional<Series> series_;       // The edits of the current pass.
  std::optional<int64_t> step_count_;  // How many of them the current level has.
  bool done_ = false;
  std::vector<Candidate> batch_;
  absl::flat_hash_set<size_t> seen_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_SHRINK_SHRINKER_H_
