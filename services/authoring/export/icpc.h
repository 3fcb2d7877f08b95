// The parts of the writer of ICPC packages.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_ICPC_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_ICPC_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/authoring/export/subtasks.h"
#include "services/authoring/export/writing.h"

namespace juiz::exporting {

// No package suits both of the format's tools: problemtools reads nothing after 2023-07-draft, and
// BAPCtools reads only 2025-09.
enum class IcpcVersion { kDraft, k2025 };

// What the jury's programs are told, by the index of a test.
struct IcpcFlags {
  std::vector<Words> checker;
  std::vector<Words> validator;
  bool checker_is_adapted = false;
  // Whether the test's worth goes before the checker's other flags.
  bool checker_takes_worth = false;
};

// Adds data/.
absl::Status AddIcpcData(Writing& writing, IcpcVersion version, const Scoring& scoring,
                         const IcpcFlags& flags);

// Adds the statements, the attachments and the editorial. It gives the `name` of problem.yaml.
absl::StatusOr<std::string> AddIcpcMaterials(Writing& writing, IcpcVersion version);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_ICPC_H_
