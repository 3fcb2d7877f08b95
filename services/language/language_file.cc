#include "services/language/language_file.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <functional>
#include <list>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "services/base/files.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

namespace fs = std::filesystem;

using Reader = std::function<void(const YAML::Node&)>;

// yaml-cpp reports a value of the wrong type by throwing, so the checks here do too.
[[noreturn]] void Refuse(const YAML::Node& node, const std::string& why) {
  throw YAML::Exception(node.Mark(), why);
}

template <typename T>
Reader Into(T& field) {
  return [&field](const YAML::Node& node) { field = node.as<T>(); };
}

Reader Into(std::set<std::string>& field) {
  return [&field](const YAML::Node& node) {
    const auto words = node.as<Words>();
    field = {words.begin(), words.end()};
  };
}

template <typename T>
Reader Amount(T& field, T unit, double least) {
  return [&field, unit, least](const YAML::Node& node) {
    constexpr double kMax = 1e5;
    const auto amount = node.as<double>();
    if (!(amount >= least && amount <= kMax)) {
      Refuse(node, absl::StrCat("must be from ", least, " to ", kMax));
    }
    field = static_cast<T>(unit * amount);
  };
}

// Reads paths that start at the folder of the file that names them.
Reader PathsFrom(const fs::path& folder, std::vector<fs::path>& field) {
  return [&folder, &field](const YAML::Node& node) {
    field.clear();
    for (const std::string& name : node.as<Words>()) field.push_back(folder / name);
  };
}

void ReadKeys(const YAML::Node& map, const std::map<std::string, Reader>& readers) {
  if (!map.IsMap()) Refuse(map, "expected keys and values");
  for (const auto& item : map) {
    const auto key = item.first.as<std::string>();
    const auto reader = readers.find(key);
    if (reader == readers.end()) {
      const auto name = [](std::string* out, const auto& known) { *out += known.first; };
      Refuse(item.first, absl::StrCat("unknown key ", Quoted(key), "; the keys are ",
                                      absl::StrJoin(readers, ", ", name)));
    }
    try {
      reader->second(item.second);
    } catch (const YAML::BadConversion&) {
      Refuse(item.first, key + ": the value has the wrong type");
    } catch (const YAML::Exception& error) {
      throw YAML::Exception(error.mark, key + ": " + error.msg);
    }
  }
}

std::optional<Preparation> ReadPreparation(const YAML::Node& node, const fs::path& folder) {
  if (node.IsNull()) return std::nullopt;
  Preparation preparation;
  ReadKeys(node, {{"files", PathsFrom(folder, preparation.files)},
                  {"command", Into(preparation.command)},
                  {"keep", Into(preparation.keep)},
                  {"drop", Into(preparation.drop)},
                  {"only_for", Into(preparation.only_for)}});
  if (preparation.command.empty() || preparation.keep.empty()) {
    Refuse(node, "needs a command, and what to keep");
  }
  return preparation;
}

// Each platform has a list of ids, or keys among which is that list.
void ReadPlatforms(const YAML::Node& node, Language& language) {
  for (const auto& [platform, value] : node.as<std::map<std::string, YAML::Node>>()) {
    PlatformNames& names = language.platforms[platform];
    if (value.IsSequence()) {
      names.ids = value.as<Words>();
    } else {
      ReadKeys(value, {{"ids", Into(names.ids)},
                       {"name", Into(names.name)},
                       {"file", Into(names.file)},
                       {"interpreted", Into(names.interpreted)}});
    }
  }
}

void ReadDialects(const YAML::Node& node, Language& language) {
  if (!node.IsMap()) Refuse(node, "expected each dialect under its name");
  language.dialects.clear();
  for (const auto& item : node) {
    Dialect& dialect =
        language.dialects.emplace_back(item.first.as<std::string>(), Dialect()).second;
    ReadKeys(item.second, {{"drop", Into(dialect.drop)},
                           {"flags", Into(dialect.flags)},
                           {"run_flags", Into(dialect.run_flags)},
                           {"ignores_dead_threads", Into(dialect.ignores_dead_threads)}});
  }
}

void ReadHarnesses(const YAML::Node& node, Language& language) {
  language.harnesses.clear();
  const auto reader = [&](const char* kind) -> std::pair<std::string, Reader> {
    return {kind, [&language, kind](const YAML::Node& keys) {
              Harness& harness = language.harnesses[kind];
              ReadKeys(keys, {{"words", Into(harness.words)},
                              {"test_file", Into(harness.test_file)},
                              {"empty_test", Into(harness.empty_test)}});
            }};
  };
  ReadKeys(node, {reader("call"), reader("assertions")});
}

// An operator's own flags and commands replace those that the other keys were written for. Unless
// the entry states those keys too, it gets values that suit any command.
void SuitOwnCommands(const YAML::Node& keys, Language& language) {
  const auto states = [&](std::initializer_list<const char*> names) {
    return std::ranges::any_of(names, [&](const char* name) { return keys[name].IsDefined(); });
  };
  const bool changes_commands = states({"compile", "keep", "run", "run_environment", "prepare"});
  if (!keys["separate_reports"] && (changes_commands || states({"out_of_memory", "uncaught"})))
    language.separate_reports = false;
  if (!keys["start"] && (changes_commands || states({"support_files", "compile_environment"})))
    language.start.clear();
  if (!keys["harnesses"] && changes_commands) language.harnesses.clear();
  // Such commands may count on the name "solution", or put the name into a script.
  const bool lost_support = changes_commands && !language.support_files.empty();
  if (!keys["reserved_names"] &&
      (keys["compile"] || lost_support ||
       (keys["run"] && !absl::c_linear_search(language.run, "{main}")))) {
    language.reserved_names = {"*"};
  }
  if (keys["dialects"]) return;
  for (auto& [pattern, dialect] : language.dialects) {
    if (keys["run"]) dialect.run_flags.clear();
    if (!states({"flags", "compile"})) continue;
    // A judge's macros still hold, but the operator has chosen the rest.
    const auto is_no_macro = [](const std::string& flag) { return !MatchesAny({"-[Dd]*"}, flag); };
    std::erase_if(dialect.drop, is_no_macro);
    std::erase_if(dialect.flags, is_no_macro);
  }
}

void ReadLanguage(const YAML::Node& node, const fs::path& folder, Language& language) {
  Allowances& allowances = language.allowances;
  const absl::Duration second = absl::Seconds(1);
  ReadKeys(node,
           {{"like", [](const YAML::Node&) {}},
            {"name", Into(language.name)},
            {"aliases", Into(language.aliases)},
            {"interpreters", Into(language.interpreters)},
            {"platforms", [&](const YAML::Node& value) { ReadPlatforms(value, language); }},
            {"rank", Into(language.rank)},
            {"off_with", Into(language.off_with)},
            {"extensions", Into(language.extensions)},
            {"jury_extensions", Into(language.jury_extensions)},
            {"family", Into(language.family)},
            {"reserved_names", Into(language.reserved_names)},
            {"tools", Into(language.tools)},
            {"places", Into(language.places)},
            {"home_variables", Into(language.home_variables)},
            {"home_parts", Into(language.home_parts)},
            {"mounts", Into(language.mounts)},
            {"package", Into(language.package)},
            {"install", Into(language.install)},
            {"version", Into(language.version)},
            {"flags", Into(language.flags)},
            {"flags_if_present", Into(language.flags_if_present)},
            {"flags_from_version", Into(language.flags_from_version)},
            {"dialects", [&](const YAML::Node& value) { ReadDialects(value, language); }},
            {"support_files", PathsFrom(folder, language.support_files)},
            {"prepare",
             [&](const YAML::Node& value) { language.prepare = ReadPreparation(value, folder); }},
            {"compile", Into(language.compile)},
            {"compile_environment", Into(language.compile_environment)},
            {"compile_seconds", Amount(language.compile_time, second, 0.1)},
            {"compile_memory_mib", Amount(language.compile_memory_bytes, kMiB, 1)},
            {"keep", Into(language.keep)},
            {"run", Into(language.run)},
            {"run_environment", Into(language.run_environment)},
            {"start", Into(language.start)},
            {"harnesses", [&](const YAML::Node& value) { ReadHarnesses(value, language); }},
            {"processes", Amount(language.processes, 1, 1)},
            {"time_factor", Amount(allowances.time_factor, 1.0, 0.01)},
            {"extra_seconds", Amount(allowances.extra_time, second, 0)},
            {"extra_memory_mib", Amount(allowances.extra_memory_bytes, kMiB, 0)},
            {"separate_reports", Into(language.separate_reports)},
            {"out_of_memory", Into(language.out_of_memory)},
            {"uncaught", Into(language.uncaught)},
            {"jury_only", Into(language.jury_only)},
            {"self_test_output", Into(language.self_test_output)},
            {"self_test", Into(language.self_test)}});
  if (node["tools"] && !node["home_variables"]) language.home_variables.clear();
  if (node["tools"] && !node["install"]) language.install.clear();
  if (node["extensions"] && !node["family"]) language.family.clear();
  if (node["extensions"] && !node["jury_extensions"]) language.jury_extensions.clear();
  if (language.supported && (language.extensions.empty() || language.tools.empty() ||
                             language.run.empty() || language.self_test.empty())) {
    Refuse(node, "needs extensions, tools, run and self_test");
  }
  if (!language.compile.empty() && language.keep.empty()) Refuse(node, "compile needs keep");
  for (const std::string& extension : language.extensions) {
    if (!extension.starts_with('.') || absl::StrContains(extension, '/')) {
      Refuse(node, "an extension looks like .cpp, not " + Quoted(extension));
    }
  }
}

// Entries are applied one at a time, and each may add a language or change an earlier one.
class LanguageList {
 public:
  enum class Origin { kUnsupported, kBuiltIn, kOperator };

  absl::Status Read(const std::vector<fs::path>& files, Origin origin) {
    context_.clear();
    try {
      for (const fs::path& file : files) {
        JUIZ_ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
        file_ = file;
        const YAML::Node root = YAML::Load(text);
        if (!root.IsMap() && !root.IsNull()) Refuse(root, "expected each language under its id");
        for (const auto& item : root) {
          pending_.push_back({file, item.first.as<std::string>(), item.second});
        }
      }
      while (!pending_.empty()) Apply(pending_.begin(), origin);
    } catch (const YAML::Exception& error) {
      return absl::InvalidArgumentError(Printable(
          absl::StrCat(file_.native(), ":", error.mark.line + 1, ": ", context_, error.msg)));
    }
    return absl::OkStatus();
  }

  std::vector<Language> Finish() && {
    for (Language& language : languages_) {
      if (!language.off_with.empty() && Find(language.off_with, /*supported=*/true) == nullptr)
        language.supported = false;
    }
    std::ranges::stable_sort(languages_, {}, [](const Language& language) {
      return std::pair(!language.supported, language.rank);
    });
    // A language that states no family joins that of another with the same extensions.
    for (Language& language : languages_) {
      const auto kin = std::ranges::find_if(languages_, [&](const Language& other) {
        return !other.family.empty() && other.extensions == language.extensions;
      });
      if (language.family.empty())
        language.family = kin == languages_.end() ? language.id : kin->family;
    }
    return std::move(languages_);
  }

 private:
  struct Entry {
    fs::path file;
    std::string id;
    YAML::Node keys;
  };

  Language* Find(const std::string& id, bool supported) {
    const auto found = std::ranges::find_if(languages_, [&](const Language& language) {
      return language.id == id && language.supported == supported;
    });
    return found == languages_.end() ? nullptr : &*found;
  }

  void Apply(std::list<Entry>::iterator place, Origin origin) {
    const Entry entry = std::move(*place);
    pending_.erase(place);
    const YAML::Node& keys = entry.keys;
    const std::string model_id = keys.IsMap() && keys["like"] ? keys["like"].Scalar() : "";
    // A built-in language may be like one in any other file.
    if (const auto model = std::ranges::find(pending_, model_id, &Entry::id);
        origin == Origin::kBuiltIn && model != pending_.end()) {
      Apply(model, origin);
    }
    file_ = entry.file;
    context_ = entry.id + ": ";

    Language* earlier = Find(entry.id, /*supported=*/true);
    if (keys.IsScalar() && keys.Scalar() == "off") {
      if (earlier == nullptr) Refuse(keys, "there is no such language to turn off");
      earlier->supported = false;
      return;
    }
    // A whole entry must keep its meaning when a later release has a language of the same id.
    const bool is_whole =
        keys.IsMap() && keys["extensions"] && keys["tools"] && keys["run"] && keys["self_test"];
    Language language{.supported = origin != Origin::kUnsupported, .name = entry.id};
    if (earlier != nullptr && !is_whole) language = *earlier;
    if (keys.IsMap() && keys["like"]) {
      const Language* model = Find(model_id, /*supported=*/true);
      if (model == nullptr) {
        Refuse(keys["like"], "like: there is no such language; name one that comes before");
      }
      language = *model;
    }
    const LanguageNames* named = earlier != nullptr ? earlier : Find(entry.id, /*supported=*/false);
    static_cast<LanguageNames&>(language) = named == nullptr ? LanguageNames() : *named;
    language.id = entry.id;
    if (origin == Origin::kOperator) language.off_with.clear();
    // An operator who defines an optional language anew gets what a release without it would give.
    if (origin == Origin::kOperator && earlier != nullptr && earlier->is_optional() &&
        (is_whole || !model_id.empty())) {
      language.rank = kDefaultRank;
      languages_.erase(languages_.begin() + (earlier - languages_.data()));
      earlier = nullptr;
    }
    ReadLanguage(keys, entry.file.parent_path(), language);
    if (origin == Origin::kOperator) {
      AddImpliedPaths(keys, language);
      SuitOwnCommands(keys, language);
    }
    (earlier == nullptr ? languages_.emplace_back() : *earlier) = std::move(language);
  }

  // Release 1.0.0 had no keys for these paths and showed them unasked, so its files rely on that.
  void AddImpliedPaths(const YAML::Node& keys, Language& language) const {
    if (!keys["mounts"]) language.mounts.insert({"/etc/java*", "/etc/fpc*"});
    for (const Language& other : languages_) {
      if (keys["home_parts"] || other.tools.empty() ||
          !absl::c_linear_search(language.tools, other.tools[0]))
        continue;
      language.home_parts.insert(other.home_parts.begin(), other.home_parts.end());
    }
  }

  std::vector<Language> languages_;
  std::list<Entry> pending_;
  // Where an error is reported.
  fs::path file_;
  std::string context_;
};

}  // namespace

absl::StatusOr<std::vector<Language>> ReadLanguages(const fs::path& share_folder,
                                                    const fs::path& operator_file,
                                                    bool with_optional) {
  using enum LanguageList::Origin;
  LanguageList list;
  JUIZ_RETURN_IF_ERROR(list.Read({share_folder / "unsupported_languages.yaml"}, kUnsupported));
  std::error_code error;
  std::vector<fs::path> files(fs::directory_iterator(share_folder / "languages", error), {});
  if (error) return ErrnoError((share_folder / "languages").native(), error.value());
  if (with_optional)
    files.insert(files.end(), fs::directory_iterator(share_folder / "languages/optional", error),
                 {});
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".yaml"; });
  std::ranges::sort(files);
  JUIZ_RETURN_IF_ERROR(list.Read(files, kBuiltIn));
  if (!operator_file.empty()) JUIZ_RETURN_IF_ERROR(list.Read({operator_file}, kOperator));
  return std::move(list).Finish();
}

}  // namespace juiz
