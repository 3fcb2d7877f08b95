#include "services/schema/coverage.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_cat.h"
#include "services/base/text.h"
#include "services/schema/parser.h"

namespace juiz::schema {
namespace {

constexpr Number kFar = std::numeric_limits<Number>::infinity();

// How near the values of one thing came to its bounds.
struct Extremes {
  void Add(Number value, const Bounds& bounds, bool whole, const Cursor& cursor) {
    smallest = std::min(smallest, value);
    largest = std::max(largest, value);
    const auto margin = [&](Number distance) { return whole ? std::floor(distance) : distance; };
    if (bounds.min && above_min > 0)
      above_min = std::min(above_min, margin(value - cursor.Evaluate(*bounds.min)));
    if (bounds.max && below_max > 0)
      below_max = std::min(below_max, margin(cursor.Evaluate(*bounds.max) - value));
  }

  void Merge(const Extremes& other) {
    smallest = std::min(smallest, other.smallest);
    largest = std::max(largest, other.largest);
    above_min = std::min(above_min, other.above_min);
    below_max = std::min(below_max, other.below_max);
  }

  Number smallest = kFar;
  Number largest = -kFar;
  Number above_min = kFar;
  Number below_max = kFar;
};

struct FieldTally {
  Extremes value;
  Extremes count;
  Extremes length;
  bool chosen = false;
  std::vector<bool> words;
  // How near each requirement of the field's message came to failing.
  std::vector<Number> margins;
};

template <typename T, typename Combine>
void MergeEach(std::vector<T>& into, const std::vector<T>& from, T absent, Combine combine) {
  if (into.size() < from.size()) into.resize(from.size(), absent);
  for (size_t i = 0; i < from.size(); ++i) into[i] = combine(into[i], from[i]);
}

// "roads.length".
std::string NameOf(const Field& field) {
  const Field* parent = field.owner->parent;
  return parent == nullptr ? field.name : absl::StrCat(NameOf(*parent), ".", field.name);
}

void ReportBounds(const std::string& name, const Bounds& bounds, const Extremes& extremes,
                  std::vector<std::string>& gaps) {
  const auto report = [&](const std::optional<Expression>& bound, Number margin,
                          absl::string_view which, Number nearest) {
    if (!bound || margin <= 0 || margin == kFar) return;
    gaps.push_back(bound->constant()
                       ? absl::StrCat("no test has ", name, " = ",
                                      FormatNumber(bound->Evaluate({})), "; the ", which, " is ",
                                      FormatNumber(nearest))
                       : absl::StrCat("no test has ", name, " = ", bound->text(),
                                      "; the nearest is ", FormatNumber(margin), " away"));
  };
  report(bounds.min, extremes.above_min, "smallest", extremes.smallest);
  report(bounds.max, extremes.below_max, "largest", extremes.largest);
}

class Tally final : public Observer {
 public:
  explicit Tally(const Plan& plan)
      : is_of_group_(!plan.group.empty()), fields_(plan.field_count + 1) {}

  void OnValue(const Field& field, Number value, const Cursor& cursor) override {
    FieldTally& tally = fields_[field.id];
    if (field.kind == Field::Kind::kEnum) {
      tally.words.resize(field.words.size());
      tally.words[static_cast<size_t>(value)] = true;
    } else {
      tally.value.Add(value, field.bounds, field.kind == Field::Kind::kInteger, cursor);
    }
  }

  void OnSize(const Field& field, const Extent& extent, int64_t size,
              const Cursor& cursor) override {
    FieldTally& tally = fields_[field.id];
    (&extent == &field.count ? tally.count : tally.length)
        .Add(size, extent.bounds, /*whole=*/true, cursor);
  }

  void OnChoice(const Field& member) override { fields_[member.id].chosen = true; }

  void OnRecord(const Record& record, const Cursor& cursor) override {
    std::vector<Number>& margins = fields_[IndexOf(record)].margins;
    margins.resize(record.requirements.size(), kFar);
    for (size_t i = 0; i < margins.size(); ++i) {
      const Expression& condition = record.requirements[i];
      if (margins[i] == 0 || condition.relation() != Expression::Relation::kInclusive) continue;
      margins[i] = std::min(margins[i], std::abs(cursor.Difference(condition)));
    }
  }

  void Merge(const Tally& other) {
    for (size_t i = 0; i < fields_.size(); ++i) {
      FieldTally& ours = fields_[i];
      const FieldTally& theirs = other.fields_[i];
      ours.value.Merge(theirs.value);
      ours.count.Merge(theirs.count);
      ours.length.Merge(theirs.length);
      ours.chosen = ours.chosen || theirs.chosen;
      MergeEach(ours.words, theirs.words, false, [](bool a, bool b) { return a || b; });
      MergeEach(ours.margins, theirs.margins, kFar,
                [](Number a, Number b) { return std::min(a, b); });
    }
  }

  void Clear() { std::ranges::fill(fields_, FieldTally()); }

  void Report(const Record& record, std::vector<std::string>& gaps) const {
    for (const Field& field : record.fields) {
      if (!is_of_group_) Report(field, gaps);
      if (is_of_group_ && field.record) Report(*field.record, gaps);
    }
    const std::vector<Number>& margins = fields_[IndexOf(record)].margins;
    const size_t first = is_of_group_ ? record.requirements.size() - record.group_rules : 0;
    for (size_t i = first; i < margins.size(); ++i) {
      if (margins[i] == 0 || margins[i] == kFar) continue;
      const Expression& condition = record.requirements[i];
      gaps.push_back(absl::StrCat(
          "no test is at the limit of ",
          is_of_group_ ? std::string(condition.TextOf(condition.root())) : condition.text(),
          "; the nearest is ", FormatNumber(margins[i]), " away"));
    }
  }

 private:
  size_t IndexOf(const Record& record) const {
    return record.parent ? record.parent->id : fields_.size() - 1;
  }

  void Report(const Field& field, std::vector<std::string>& gaps) const {
    const FieldTally& tally = fields_[field.id];
    const std::string name = NameOf(field);
    if (field.tag.empty() ? field.repeated && tally.count.largest == 0 : !tally.chosen) {
      gaps.push_back(absl::StrCat("no test has any ", name));
      return;
    }
    ReportBounds("#" + name, field.count.bounds, tally.count, gaps);
    ReportBounds(absl::StrCat("#", name, field.repeated ? "[]" : ""), field.length.bounds,
                 tally.length, gaps);
    ReportBounds(name, field.bounds, tally.value, gaps);
    for (size_t i = 0; i < tally.words.size(); ++i) {
      if (!tally.words[i])
        gaps.push_back(absl::StrCat("no test has ", name, " = ", Quoted(field.words[i].text)));
    }
    if (field.record) Report(*field.record, gaps);
  }

  const bool is_of_group_;
  std::vector<FieldTally> fields_;  // The last stands for the whole input.
};

}  // namespace

struct Coverage::State {
  explicit State(const Plan& given) : plan(given), parser(given), current(given), total(given) {
    parser.set_observer(&current);
  }

  const Plan& plan;
  Parser parser;
  Tally current;  // Of the input being read, which may yet prove invalid.
  Tally total;
  bool counted = false;
};

Coverage::Coverage(const Plan& plan) : state_(std::make_unique<State>(plan)) {}

Coverage::~Coverage() = default;

std::optional<Violation> Coverage::Add(ByteSource& text, std::string& wire) {
  state_->current.Clear();
  std::optional<Violation> violation = state_->parser.Parse(text, wire);
  if (!violation && text.status().ok()) {
    state_->total.Merge(state_->current);
    state_->counted = true;
  }
  return violation;
}

void Coverage::Merge(const Coverage& other) {
  state_->total.Merge(other.state_->total);
  state_->counted = state_->counted || other.state_->counted;
}

std::vector<std::string> Coverage::Gaps() const {
  std::vector<std::string> gaps;
  if (state_->counted) state_->total.Report(*state_->plan.root, gaps);
  return gaps;
}

}  // namespace juiz::schema
