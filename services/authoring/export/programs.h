// Making the jury's programs follow another judge's convention.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_PROGRAMS_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_PROGRAMS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "services/authoring/export/writing.h"

namespace juiz::exporting {

// The file in the feedback folder that an adapted interactor leaves for the checker.
inline constexpr char kInteractorOutput[] = "interactor.out";

struct Adaptation {
  enum class Role { kChecker, kInteractor, kValidator };

  Role role = Role::kChecker;
  // ICPC's, or for a checker also BOCA's or CMS's.
  Convention to = Convention::kIcpc;
  // If false, an output that earns only a part of its points is wrong. If true, an ICPC program
  // takes the test's worth as its first flag.
  bool partial_credit = false;
  // For BOCA and CMS, which tell a checker nothing of a test: its worth, and the program's flags.
  double worth = 0;
  Words flags;
};

// Gives one C++ source that acts as `program` does, by another convention. It refuses a program
// that is neither C++ nor one file of Python or shell.
absl::StatusOr<Code> Adapt(const Writing& writing, const JuryProgram& program,
                           const Adaptation& adaptation);

// A C++ program as one source, which holds its headers and its macros. Any other, as it is.
absl::StatusOr<Code> AsOneSource(const Writing& writing, const Code& code);

// Whether a checker, an interactor or a manager may give a test a part of its points. Only its
// source can tell, so this errs towards yes.
bool MayGivePoints(const Problem& problem);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_PROGRAMS_H_
