// Making the inputs and answers that a package lacks. What is made is added to the draft and to
// `problem`.

#ifndef JUIZ_SERVICES_AUTHORING_TEST_MAKER_H_
#define JUIZ_SERVICES_AUTHORING_TEST_MAKER_H_

#include "absl/status/status.h"
#include "services/authoring/jury_runs.h"
#include "services/problem/problem.h"
#include "services/store/draft.h"

namespace juiz {

absl::Status GenerateInputs(Problem& problem, Draft& draft, JuryRuns& runs);

// Adds the files of the archive to `draft`, where the importer will look for them.
absl::Status UnpackTests(const CodeFile& archive, Draft& draft, JuryRuns& runs);

// Runs `solution` on each of the problem's tests, none of which has an answer, and gives `keep`
// each output. FAILED_PRECONDITION if a run fails.
absl::Status RunForAnswers(Problem problem, const Code& solution, const Limits& limits,
                           JuryRuns& runs,
                           absl::FunctionRef<absl::Status(const Test&, const Content&)> keep);

// From the main solution, if the problem's chores name one.
absl::Status WriteAnswers(Problem& problem, Draft& draft, JuryRuns& runs);

}  // namespace juiz

#endif  // JUIZ_SERVICES_AUTHORING_TEST_MAKER_H_
