// What the writers of all formats share. A writer turns the model of a problem into files and
// notices, or refuses it. It runs nothing.

#ifndef JUIZ_SERVICES_AUTHORING_EXPORT_WRITING_H_
#define JUIZ_SERVICES_AUTHORING_EXPORT_WRITING_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "services/authoring/export/materials.h"
#include "services/base/text.h"
#include "services/language/registry.h"
#include "services/problem/problem.h"

namespace juiz::schema {
class Schema;
}

namespace juiz::exporting {

struct File {
  Content content;
  bool executable = false;
  // Whether it loses a byte-order mark, and gets LF for CRLF, as a test does when it is judged.
  bool is_text = false;
};

// A Writing is one package in the making.
struct Writing {
  void Add(const std::string& path, std::string text, bool executable = false) {
    files[path] = {Content(std::move(text)), executable};
  }
  void AddTest(const Test& test, const std::string& input_path, const std::string& answer_path);
  void AddFiles(const std::string& folder, const Package& added);
  // Adds a file of the original package, or all in one of its folders, under the same path.
  void Keep(const std::string& path);
  void AddAttachments(const std::string& folder, bool keeps_folders);
  bool HasFilesIn(const std::string& folder) const;
  // Adds a program's files under `folder`, which ends in a slash.
  void AddFolder(const std::string& folder, const Code& code);
  // Adds a program to `folder` under a name that is still free, as a file or else as a folder.
  void AddProgram(const std::string& folder, const Code& code);

  template <typename... Parts>
  void Note(const Parts&... parts) {
    std::string notice = absl::StrCat(parts...);
    if (std::ranges::count(notices, notice) == 0) notices.push_back(std::move(notice));
  }

  // The refusal of the feature that `parts` name.
  template <typename... Parts>
  absl::Status Cannot(const Parts&... parts) const {
    return absl::InvalidArgumentError(
        Printable(absl::StrCat("an export to ", format, " cannot express ", parts...)));
  }

  const TestSettings& SettingsOf(const Test& test) const {
    return test.settings ? *test.settings : problem.settings;
  }
  // The family of the code's language, such as "cpp", or else that language's id.
  std::string FamilyOf(const std::string& language) const;

  // Each of its tests has its input and its answer at hand.
  Problem problem;
  Materials materials;
  // Null if the problem has none.
  const schema::Schema* schema;
  const LanguageRegistry& languages;
  // For a person.
  std::string format;
  std::map<std::string, File> files;
  // By path, the programs in C or C++ that the package needs as executables.
  std::map<std::string, Code> executables;
  std::vector<std::string> notices;
};

// The writers, each in a file of its own.
absl::Status WriteBoca(Writing& writing);
absl::Status WriteCms(Writing& writing);
// This one writes 2023-07-draft.
absl::Status WriteIcpc(Writing& writing);
absl::Status WriteIcpc2025(Writing& writing);

// Refuses the tests that no writer can write.
absl::Status CheckTests(const Writing& writing);
// Adds schema.proto, which other judges ignore, so that Juiz finds it again in the export.
void AddSchema(Writing& writing);
// Names what every writer leaves out.
void NoteCommonLosses(Writing& writing);

// These are for the formats that lack each feature.
absl::Status CannotExpressKind(const Writing& writing);
absl::Status NeedStandardStreams(Writing& writing);
void NoteLanguageRules(Writing& writing);
// Names what only the ICPC format has a place for.
void NoteIcpcOnlyParts(Writing& writing);

// Adds the statements to `folder`, with their images. Those in the main language are named
// statement.pdf and so on, and the others statement.sv.pdf and so on.
void AddStatements(Writing& writing, const std::string& folder);

// The name, with "_" for what a shell or a format might not take.
std::string PlainName(absl::string_view name);
// The problem's id, or else its title, in small letters, digits and "_".
std::string ShortName(const Problem& problem);
// The `index`th of `count` numbers from 1, with zeros in front so that they sort as text.
std::string Ordinal(size_t index, size_t count);
// With every digit that it needs, and no exponent.
std::string Decimal(double number);
std::string YamlString(absl::string_view text);
std::string YamlList(const Words& words);
int64_t UnitsFor(int64_t bytes, int64_t unit);

}  // namespace juiz::exporting

#endif  // JUIZ_SERVICES_AUTHORING_EXPORT_WRITING_H_
