// Rounds of passes, each round with an effort that bounds how finely it works. A round that finds
// nothing raises the effort, so every coarse edit is tried before any pass gets down to single
// items of a long list.

#include "services/schema/shrink/shrinker.h"

#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/schema/shrink/passes.h"
#include "services/schema/shrink/repair.h"

namespace juiz::schema {
namespace {

// What one batch may cost, in bytes of text edited. A step costs something even if it edits none.
constexpr int64_t kBatchWork = 16 * kMiB;
constexpr int64_t kStepWork = 16;

bool Smaller(absl::string_view a, absl::string_view b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

struct Cursor {
  int64_t effort = 2;
  size_t pass = 0;
  int level = kTopLevel;
  int64_t index = 0;
  bool progressed = false;  // In this round.
};

struct Candidate {
  std::string text;
  Cursor cursor;
};

}  // namespace

struct Shrinker::State {
  explicit State(const Plan& plan) : outline(plan), codec(plan) {
    AddCutPasses(outline, passes);
    AddValuePasses(outline, passes);
  }

  absl::Status Start(std::string text) {
    series.reset();
    JUIZ_ASSIGN_OR_RETURN(input, codec.Parse(text));
    printed = codec.Print(input).value_or(text);
    best = std::move(text);
    return absl::OkStatus();
  }

  // Moves the cursor to the next step that exists. False if there is none.
  bool Seek() {
    while (true) {
      if (cursor.pass == passes.size()) {
        // At this effort, no pass holds anything back.
        if (!cursor.progressed && cursor.effort > 64 * (std::ssize(printed) + 1)) return false;
        cursor = {.effort = cursor.progressed ? cursor.effort : 4 * cursor.effort};
        continue;
      }
      if (!series) series = passes[cursor.pass](input, cursor.effort);
      for (; cursor.level >= 0; --cursor.level, cursor.index = 0) {
        if (!steps) steps = series->count(cursor.level);
        if (cursor.index < *steps) return true;
        steps.reset();
      }
      series.reset();
      ++cursor.pass;
      cursor.level = kTopLevel;
    }
  }

  // The text that the step at the cursor gives, if that is worth offering.
  std::optional<std::string> Try(int64_t& work) {
    std::optional<Value> edited = series->edit(cursor.level, cursor.index);
    work += kStepWork + (edited ? std::ssize(printed) : 0);
    if (!edited || !Repair(outline, *edited)) return std::nullopt;
    absl::StatusOr<std::string> text = codec.Print(*edited);
    if (!text.ok() || !Smaller(*text, printed) || *text == best ||
        absl::StartsWith(*text, kByteOrderMark))
      return std::nullopt;
    if (!seen.insert(std::hash<std::string>()(*text)).second || !codec.CheckProduced(*text).ok())
      return std::nullopt;
    return *std::move(text);
  }

  Outline outline;
  ValueCodec codec;
  std::vector<Pass> passes;

  std::string best;
  std::string printed;  // The best, as the printer writes it.
  Value input;          // The same.

  Cursor cursor;
  std::optional<Series> series;  // Of the cursor's pass.
  std::optional<int64_t> steps;  // At the cursor's level.
  bool done = false;
  std::vector<Candidate> batch;
  absl::flat_hash_set<size_t> seen;
};

absl::StatusOr<std::unique_ptr<Shrinker>> Shrinker::Create(const Plan& plan, std::string text) {
  if (std::ssize(text) > kMaxBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("an input of over ", FormatBytes(kMaxBytes), " is too large to shrink"));
  }
  auto state = std::make_unique<State>(plan);
  JUIZ_RETURN_IF_ERROR(state->Start(std::move(text)));
  return std::unique_ptr<Shrinker>(new Shrinker(std::move(state)));
}

Shrinker::Shrinker(std::unique_ptr<State> state) : state_(std::move(state)) {}

Shrinker::~Shrinker() = default;

std::vector<std::string> Shrinker::Next(size_t limit) {
  State& state = *state_;
  state.batch.clear();
  for (int64_t work = 0; state.batch.size() < limit && work < kBatchWork; ++state.cursor.index) {
    state.done = !state.Seek();
    if (state.done) break;
    if (std::optional<std::string> text = state.Try(work))
      state.batch.push_back({*std::move(text), state.cursor});
  }
  std::ranges::sort(state.batch, Smaller, &Candidate::text);
  std::vector<std::string> texts;
  texts.reserve(state.batch.size());
  for (const Candidate& candidate : state.batch) texts.push_back(candidate.text);
  return texts;
}

void Shrinker::Accept(size_t index) {
  State& state = *state_;
  Candidate& accepted = state.batch.at(index);
  state.Start(std::move(accepted.text)).IgnoreError();  // The parser has accepted it before.
  // The same step may well serve again.
  state.cursor = accepted.cursor;
  state.cursor.progressed = true;
  state.steps.reset();
  state.done = false;
  state.batch.clear();
}

bool Shrinker::done() const { return state_->done; }

const std::string& Shrinker::best() const { return state_->best; }

}  // namespace juiz::schema
