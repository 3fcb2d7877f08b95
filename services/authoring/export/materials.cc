#include "services/authoring/export/materials.h"

#include <pugixml.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "services/authoring/export/credits.h"
#include "services/authoring/export/language_codes.h"
#include "services/authoring/export/markdown.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/problem/formats/yaml.h"
#include "services/problem/package_files.h"
#include "services/problem/read_budget.h"
#include "services/testset/naming.h"
#include "services/testset/package_marks.h"

namespace juiz::exporting {
namespace {

using TextPair = std::pair<std::string, std::string>;

// The files under `folder`, by their paths from it, less those that are hidden.
Package ShownFilesIn(const Package& package, const std::string& folder) {
  Package files;
  for (const auto& [path, file] : FilesUnder(package, folder)) {
    const std::string name = path.substr(folder.size());
    if (!absl::StrContains("/" + name, "/.") && !IsLitter(NameOf(name))) files[name] = file;
  }
  return files;
}

// The text between the first `open` and the `close` after it.
std::string TextAfter(absl::string_view text, absl::string_view open, char close) {
  const TextPair around = absl::StrSplit(text, absl::MaxSplits(absl::ByString(open), 1));
  return std::string(
      absl::StripAsciiWhitespace(around.second.substr(0, around.second.find(close))));
}

// Polygon needs to be told an image's size in pixels, with options that are errors in LuaTeX.
std::string WithoutImageSizes(absl::string_view tex) {
  constexpr char kStart[] = "\\includegraphics[";
  Words parts = absl::StrSplit(tex, kStart);
  for (size_t i = 1; i < parts.size(); ++i) {
    const size_t end = std::min(parts[i].find(']'), parts[i].size());
    Words options = absl::StrSplit(parts[i].substr(0, end), ',');
    std::erase_if(options, [](absl::string_view option) {
      const absl::string_view key = absl::StripAsciiWhitespace(option.substr(0, option.find('=')));
      return key == "natwidth" || key == "natheight" || key == "bb";
    });
    parts[i].replace(0, end, absl::StrJoin(options, ","));
  }
  return absl::StrJoin(parts, kStart);
}

class MaterialsFinder {
 public:
  explicit MaterialsFinder(Materials& materials) : found_(materials), package_(materials.package) {}

  absl::Status ReadIcpc() {
    JUIZ_RETURN_IF_ERROR(ReadYamlIfPresent(package_, "problem.yaml", [&](const YAML::Node& yaml) {
      ReadIcpcSettings(yaml);
      return absl::OkStatus();
    }));
    ReadFolder("statement/", {"problem"});
    ReadFolder("problem_statement/", {"problem"});
    // DOMjudge has its statement at the top.
    for (const std::string extension : {".pdf", ".html", ".txt"}) {
      Add(MainLanguage(), extension, "problem" + extension);
    }
    found_.attachments = ShownFilesIn(package_, "attachments/");
    return absl::OkStatus();
  }

  absl::Status ReadCms() {
    found_.main_language = "it";
    JUIZ_RETURN_IF_ERROR(ReadYamlIfPresent(package_, "task.yaml", [&](const YAML::Node& yaml) {
      const std::string language = TextField(yaml, "primary_language").value_or("");
      if (IsLanguageCode(language)) found_.main_language = language;
      return absl::OkStatus();
    }));
    ReadFolder("statement/", {"statement", "testo"});
    ReadFolder("testo/", {"statement", "testo"});
    found_.attachments = ShownFilesIn(package_, "att/");
    return absl::OkStatus();
  }

  absl::Status ReadBoca() {
    JUIZ_ASSIGN_OR_RETURN(const std::string info, ReadText(package_, "description/problem.info"));
    const std::string line = TextAfter("\n" + info, "\ndescfile", '\n');
    const std::string name(absl::StripAsciiWhitespace(
        absl::StrReplaceAll(line.substr(0, line.find(';')), {{"=", ""}, {"\"", ""}})));
    ReadFolder("description/", {"statement"});
    found_.illustrations.erase("problem.info");
    if (ExtensionOf(name) != ".tex" && found_.illustrations.erase(name) > 0) {
      Add("en", absl::AsciiStrToLower(ExtensionOf(name)), "description/" + name);
    }
    return absl::OkStatus();
  }

  absl::Status ReadPolygon() {
    JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadText(package_, "problem.xml"));
    pugi::xml_document document;
    document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    const pugi::xml_node root = document.child("problem");
    for (const pugi::xml_node statement : root.child("statements").children("statement")) {
      const std::string code = CodeOfLanguage(statement.attribute("language").value());
      const std::string path = statement.attribute("path").value();
      if (!code.empty() && path.ends_with(".pdf")) Add(code, ".pdf", path);
    }
    for (const std::string& folder : EntriesOf(package_, "statement-sections/")) {
      const std::string code = CodeOfLanguage(NameOf(absl::StripSuffix(folder, "/")));
      if (!code.empty()) ReadPolygonSections(folder, code);
    }
    for (const pugi::xml_node file : root.child("files").child("attachments").children("file")) {
      const std::string path = file.attribute("path").value();
      if (package_.contains(path))
        found_.attachments[std::string(NameOf(path))] = package_.at(path);
    }
    return absl::OkStatus();
  }

  // For the formats that have no place for a statement.
  void ReadLooseFiles() {
    for (const std::string extension : {".md", ".pdf"}) {
      for (const char* stem : {"statement", "problem"}) Add("en", extension, stem + extension);
    }
  }

  std::string MainLanguage() const {
    const auto has = [&](const std::string& language) {
      return std::ranges::count(found_.statements, language, &Statement::language) > 0;
    };
    if (found_.statements.empty()) return "en";
    if (has(found_.main_language)) return found_.main_language;
    return has("en") ? "en" : found_.statements[0].language;
  }

 private:
  std::string TextOf(const std::string& path) const {
    return ReadText(package_, path).value_or("");
  }

  void ReadIcpcSettings(const YAML::Node& yaml) {
    if (const YAML::Node uuid = Field(yaml, "uuid")) found_.uuid = uuid.Scalar();
    found_.credits = CreditsIn(yaml);
    for (const auto& [language, name] : FieldsOf(Field(yaml, "name"))) {
      found_.titles[language.Scalar()] = name.Scalar();
    }
    for (const auto& [name, value] : FieldsOf(Field(yaml, "constants"))) {
      const auto add = [&](const std::string& key, const std::string& text) {
        constants_[".md"][absl::StrCat("{{", key, "}}")] = text;
        constants_[".tex"][absl::StrCat("\\constant{", key, "}")] = text;
      };
      std::string usual = value.Scalar();
      for (const auto& [variant, text] : FieldsOf(value)) {
        add(absl::StrCat(name.Scalar(), ".", variant.Scalar()), text.Scalar());
        if (variant.Scalar() == "value") usual = text.Scalar();
      }
      add(name.Scalar(), usual);
      add(name.Scalar() + ".value", usual);
    }
  }

  // The first of each language and extension is kept.
  void Add(const std::string& language, const std::string& extension, const std::string& path) {
    const PackageFile* file = FindFile(package_, path);
    if (file == nullptr || file->content.size() == 0 || found_.Find(language, extension)) return;
    Content content = file->content;
    const std::string text = extension == ".md" || extension == ".tex" ? TextOf(path) : "";
    if (constants_.contains(extension) && !text.empty()) {
      content = Content(absl::StrReplaceAll(text, constants_[extension]));
    }
    std::string title = TextAfter(text, "plainproblemname:", '\n');
    if (title.empty()) title = TextAfter(text, "\\problemname{", '}');
    if (!title.empty() && title.find_first_of("\\$\n") == title.npos) {
      found_.titles.try_emplace(language, title);
    }
    found_.statements.push_back({language, extension, std::move(content)});
  }

  // A statement is named for its language, or by one of the `stems` and perhaps a language's code.
  void ReadFolder(const std::string& folder, const Words& stems) {
    for (const auto& [name, file] : ShownFilesIn(package_, folder)) {
      const std::string extension(ExtensionOf(name));
      const TextPair parts = absl::StrSplit(StemOf(name), absl::MaxSplits('.', 1));
      std::string language = stems[0] == "problem" ? "" : CodeOfLanguage(StemOf(name));
      if (std::ranges::count(stems, parts.first) > 0) {
        language = parts.second.empty() ? found_.main_language : parts.second;
      }
      const bool is_body =
          extension == ".tex" &&
          (stems[0] == "problem" || absl::StrContains(TextOf(folder + name), "\\problemname"));
      if (IsLanguageCode(language) && name == NameOf(name) &&
          (is_body || extension == ".md" || extension == ".pdf")) {
        Add(language, extension, folder + name);
      } else {
        found_.illustrations.try_emplace(name, file);
      }
    }
  }

  // Polygon's whole statement needs its own style file, so one is put together from its sections.
  void ReadPolygonSections(const std::string& folder, const std::string& language) {
    Package files = ShownFilesIn(package_, folder);
    const std::string title(absl::StripAsciiWhitespace(TextOf(folder + "name.tex")));
    if (!title.empty()) found_.titles[language] = title;
    std::string body;
    for (const auto& [name, heading] :
         std::initializer_list<TextPair>{{"legend", ""},
                                         {"input", "Input"},
                                         {"output", "Output"},
                                         {"interaction", "Interaction"},
                                         {"scoring", "Scoring"},
                                         {"notes", "Notes"}}) {
      const std::string text =
          WithoutImageSizes(absl::StripAsciiWhitespace(TextOf(folder + name + ".tex")));
      files.erase(name + ".tex");
      if (text.empty()) continue;
      absl::StrAppend(&body, "\n", heading.empty() ? "" : "\\section*{" + heading + "}\n\n", text,
                      "\n");
    }
    if (!body.empty()) {
      found_.statements.push_back(
          {language, ".tex", Content(absl::StrCat("\\problemname{", TexText(title), "}\n", body))});
    }
    std::erase_if(files, [](const auto& file) {
      return file.first.starts_with("example.") || file.first == "name.tex" ||
             file.first == "tutorial.tex";
    });
    found_.illustrations.merge(files);
  }

  Materials& found_;
  const Package& package_;
  // By the extension of a statement, what stands for each of the problem's constants.
  std::map<std::string, std::map<std::string, std::string>> constants_;
};

MarkedFolder FindOwnFolder(const Package& files) {
  // As for the importer, DMOJ's mark counts only where there is no other.
  for (const bool heeds_dmoj : {false, true}) {
    const std::vector<MarkedFolder> found = FindPackages(
        [&](const std::string& path) {
          if (!heeds_dmoj && path.ends_with("init.yml")) return false;
          return path.back() == '/' ? HasFolder(files, path) : files.contains(path);
        },
        [&](const std::string& folder) { return EntriesOf(files, folder); });
    if (found.size() == 1) return found[0];
  }
  return {"", PackageFormat::kBare};
}

}  // namespace

const Statement* Materials::Find(const std::string& language, absl::string_view extension) const {
  const auto found = std::ranges::find_if(statements, [&](const Statement& statement) {
    return statement.language == language && statement.extension == extension;
  });
  return found == statements.end() ? nullptr : &*found;
}

absl::StatusOr<Materials> FindMaterials(const Package& files, const Problem& problem) {
  Materials materials;
  MaterialsFinder finder(materials);
  JUIZ_RETURN_IF_ERROR(ReadWithin({}, files, [&] {
    const MarkedFolder own = FindOwnFolder(files);
    for (const auto& [path, file] : FilesUnder(files, own.folder)) {
      materials.package[path.substr(own.folder.size())] = file;
    }
    if (own.format == PackageFormat::kIcpc) return finder.ReadIcpc();
    if (own.format == PackageFormat::kCms) return finder.ReadCms();
    if (own.format == PackageFormat::kBoca) return finder.ReadBoca();
    if (own.format == PackageFormat::kPolygon) return finder.ReadPolygon();
    finder.ReadLooseFiles();
    return absl::OkStatus();
  }));
  if (materials.statements.empty() && !problem.statement.empty()) {
    materials.statements.push_back({"en", ".md", Content(problem.statement)});
  }
  materials.main_language = finder.MainLanguage();
  return materials;
}

}  // namespace juiz::exporting
