// Rounds of passes, each round with an effort that bounds how finely it works. A round that finds
// nothing raises the effort, so every coarse edit is tried before any pass gets down to single
// items of a long list.

#include "services/schema/shrink/shrinker.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz::schema {
namespace {

// What one batch may cost, in bytes of text edited. A step costs something even if it edits none.
constexpr int64_t kBatchWork = 16 * kMiB;
constexpr int64_t kStepWork = 16;

bool Smaller(absl::string_view a, absl::string_view b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Shrinker>> Shrinker::Create(const Plan& plan, std::string text,
                                                           int64_t max_bytes) {
  if (std::ssize(text) > max_bytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("an input of over ", FormatBytes(max_bytes), " is too large to shrink"));
  }
  std::unique_ptr<Shrinker> shrinker(new Shrinker(plan));
  JUIZ_RETURN_IF_ERROR(shrinker->Start(std::move(text)));
  return shrinker;
}

Shrinker::Shrinker(const Plan& plan) : outline_(plan), codec_(plan) {
  AddCutPasses(outline_, passes_);
  AddValuePasses(outline_, passes_);
}

absl::Status Shrinker::Start(std::string text) {
  series_.reset();
  JUIZ_ASSIGN_OR_RETURN(input_, codec_.Parse(text));
  printed_ = codec_.Print(input_).value_or(text);
  best_ = std::move(text);
  return absl::OkStatus();
}

bool Shrinker::Seek() {
  while (true) {
    if (step_.pass == passes_.size()) {
      // At this effort, no pass holds anything back.
      if (!step_.progressed && step_.effort > 64 * (std::ssize(printed_) + 1)) return false;
      step_ = {.effort = step_.progressed ? step_.effort : 4 * step_.effort};
      continue;
    }
    if (!series_) series_ = passes_[step_.pass](input_, step_.effort);
    for (; step_.level >= 0; --step_.level, step_.index = 0) {
      if (!step_count_) step_count_ = series_->count(step_.level);
      if (step_.index < *step_count_) return true;
      step_count_.reset();
    }
    series_.reset();
    ++step_.pass;
    step_.level = kTopLevel;
  }
}

std::optional<std::string> Shrinker::Try(int64_t& work) {
  std::optional<Value> edited = series_->edit(step_.level, step_.index);
  work += kStepWork + (edited ? std::ssize(printed_) : 0);
  if (!edited || !Repair(outline_, *edited)) return std::nullopt;
  absl::StatusOr<std::string> text = codec_.Print(*edited);
  if (!text.ok() || !Smaller(*text, printed_) || *text == best_ ||
      absl::StartsWith(*text, kByteOrderMark))
    return std::nullopt;
  if (!seen_.insert(std::hash<std::string>()(*text)).second || !codec_.CheckProduced(*text).ok())
    return std::nullopt;
  return *std::move(text);
}

std::vector<std::string> Shrinker::Next(size_t limit) {
  batch_.clear();
  for (int64_t work = 0; batch_.size() < limit && work < kBatchWork; ++step_.index) {
    done_ = !Seek();
    if (done_) break;
    if (std::optional<std::string> text = Try(work)) batch_.push_back({*std::move(text), step_});
  }
  std::ranges::sort(batch_, Smaller, &Candidate::text);
  std::vector<std::string> texts;
  texts.reserve(batch_.size());
  for (const Candidate& candidate : batch_) texts.push_back(candidate.text);
  return texts;
}

void Shrinker::Accept(size_t index) {
  Candidate& accepted = batch_.at(index);
  Start(std::move(accepted.text)).IgnoreError();  // The parser has accepted it before.
  // The same step may well serve again.
  step_ = accepted.step;
  step_.progressed = true;
  step_count_.reset();
  done_ = false;
  batch_.clear();
}

}  // namespace juiz::schema
