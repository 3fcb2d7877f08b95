// What a package holds for people. Judging does not read it, so the model of a problem lacks it.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_MATERIALS_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_MATERIALS_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/problem/package.h"
#include "services/problem/problem.h"

namespace juiz::exporting {

struct Statement {
  // A code such as "en" or "pt-BR".
  std::string language;
  // Such as ".md" or ".pdf". With ".tex", it is a body as the ICPC format has it, and no document.
  std::string extension;
  Content content;
};

struct Materials {
  // Null if there is none.
  const Statement* Find(const std::string& language, absl::string_view extension) const;

  // The whole package, by paths from the problem's own folder.
  Package package;
  // If there is any statement, there is one in this language.
  std::string main_language = "en";
  std::vector<Statement> statements;
  // By language. It may lack any.
  std::map<std::string, std::string> titles;
  // The images and the other files that stand beside the statements.
  Package illustrations;
  // The files that contestants are given.
  Package attachments;
  // It may be empty.
  std::string uuid;
  // The lines of today's problem.yaml that say whose problem it is, and how it may be used.
  std::string credits;
};

// `problem` was read from `files`.
absl::StatusOr<Materials> FindMaterials(const Package& files, const Problem& problem);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_MATERIALS_H_
