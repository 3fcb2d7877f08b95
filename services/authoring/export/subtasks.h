// A problem's tree of groups, flattened to the list of subtasks that most judges know.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_SUBTASKS_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_SUBTASKS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/authoring/export/writing.h"

namespace juiz::exporting {

struct Subtask {
  enum class Rule {
    kLowest,   // It earns `points` times the lowest part that a test earns.
    kProduct,  // It earns `points` times the product of those parts.
    kEach,     // Each test earns up to `points`.
  };

  double most() const { return rule == Rule::kEach ? points * std::ssize(tests) : points; }

  std::string name;
  Rule rule = Rule::kLowest;
  double points = 0;
  // Indices of the problem's tests. They include those of the groups on which it depends.
  std::vector<size_t> tests;
  // As in Member.
  std::optional<double> threshold;
};

// A solution's score is the sum over the subtasks.
struct Scoring {
  std::vector<Subtask> subtasks;
  // Whether the jury's programs may give a test a part of its points, and that part counts.
  bool partial_credit = false;
  // Whether a solution earns 100 points if it passes every test, and otherwise none.
  bool is_pass_fail = false;
};

// Refuses a way of scoring that is no such sum.
absl::StatusOr<Scoring> FindSubtasks(const Writing& writing);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_SUBTASKS_H_
