// Writes the statements of an ICPC package, and what goes with them.

#include <set>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "services/authoring/export/icpc.h"
#include "services/authoring/export/markdown.h"
#include "services/base/status.h"
#include "services/problem/package_files.h"

namespace juiz::exporting {
namespace {

// The format has one statement for each language. It is empty if the problem has none.
Statement ChooseStatement(const Materials& materials, const std::string& language,
                          IcpcVersion version) {
  for (const char* extension : {version == IcpcVersion::kDraft ? ".md" : ".tex", ".md", ".tex"}) {
    if (const Statement* found = materials.Find(language, extension)) return *found;
  }
  const auto other = std::ranges::find(materials.statements, language, &Statement::language);
  return other == materials.statements.end() ? Statement{language, ".md"} : *other;
}

absl::Status AddIcpcStatement(Writing& writing, IcpcVersion version, const std::string& language,
                              const std::string& title) {
  const Statement statement = ChooseStatement(writing.materials, language, version);
  const std::string stem = "statement/problem." + language;
  const bool is_draft = version == IcpcVersion::kDraft;
  if (statement.extension == ".tex" && is_draft) {
    // problemtools does not take the name from problem.yaml.
    JUIZ_ASSIGN_OR_RETURN(const std::string tex, statement.content.ReadAll());
    const std::string named = absl::StrCat("\\problemname{", TexText(title), "}");
    writing.Add(stem + ".tex",
                absl::StrReplaceAll(tex, {{"\\problemname{}", named},
                                          {"\\problemname{\\problemyamlname}", named}}));
  } else if (statement.extension == ".md" && !is_draft) {
    JUIZ_ASSIGN_OR_RETURN(const std::string markdown, statement.content.ReadAll());
    writing.Add(stem + ".tex", "\\problemname{}\n\n" + MarkdownToTex(markdown));
    if (markdown.empty()) return absl::OkStatus();
    writing.Add(absl::StrCat("statement/original.", language, ".md"), markdown);
    writing.Note(stem, ".tex is made from Markdown, since BAPCtools reads only TeX");
  } else {
    writing.files[stem + statement.extension] = {statement.content};
    if (statement.extension != ".md" && statement.extension != ".tex") {
      writing.Note(is_draft ? "problemtools" : "BAPCtools", " does not read ", stem,
                   statement.extension, "; for that tool, write the statement in TeX");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> AddIcpcMaterials(Writing& writing, IcpcVersion version) {
  const Materials& materials = writing.materials;
  writing.AddFiles("statement/", materials.illustrations);
  writing.AddAttachments("attachments/", /*keeps_folders=*/version == IcpcVersion::k2025);
  if (writing.problem.format.starts_with("ICPC")) writing.Keep("solution/");
  // DOMjudge shows this one.
  if (const Statement* pdf = materials.Find(materials.main_language, ".pdf")) {
    writing.files["problem.pdf"] = {pdf->content};
  }

  std::set<std::string> languages = {materials.main_language};
  for (const Statement& statement : materials.statements) languages.insert(statement.language);
  Words names;
  for (const std::string& language : languages) {
    const auto own = materials.titles.find(language);
    const bool is_main = language == materials.main_language && languages.size() == 1;
    const std::string& title =
        is_main || own == materials.titles.end() ? writing.problem.title : own->second;
    JUIZ_RETURN_IF_ERROR(AddIcpcStatement(writing, version, language, title));
    if (is_main && language == "en") return YamlString(title);
    names.push_back(absl::StrCat(YamlString(language), ": ", YamlString(title)));
  }
  return absl::StrCat("{", absl::StrJoin(names, ", "), "}");
}

}  // namespace juiz::exporting
