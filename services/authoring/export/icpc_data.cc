// Writes the tests of an ICPC package, with their flags and their points.

#include <cmath>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "services/authoring/export/icpc.h"
#include "services/base/status.h"
#include "services/problem/package_files.h"
#include "services/testset/naming.h"

namespace juiz::exporting {
namespace {

using Tests = std::vector<size_t>;

// The files that contestants see in place of a sample's own.
constexpr const char* kShownEndings[] = {".interaction",   ".out",         ".in.statement",
                                         ".ans.statement", ".in.download", ".ans.download"};

// Polygon gives a test that has no group an empty one, which testlib also assumes.
Words WithoutEmptyGroup(Words flags) {
  const auto pair = std::ranges::search(flags, Words{"--group", ""});
  flags.erase(pair.begin(), pair.end());
  return flags;
}

// The format judges in the order of names, so each starts with its place instead of any number
// that it had.
std::string Numbered(size_t index, size_t count, const std::string& name) {
  absl::string_view own = NameOf(name);
  own.remove_prefix(std::min(own.find_first_not_of("0123456789-_"), own.size()));
  return Ordinal(index, count) +
         (own.empty() ? "" : "-" + absl::StrReplaceAll(PlainName(own), {{".", "_"}}));
}

// The names of these groups or tests in one folder. They stay as they are if they are in order and
// `may_keep` is set.
Words NamesInOrder(const Words& paths, bool may_keep) {
  Words names;
  for (const std::string& path : paths) {
    const std::string name(NameOf(path));
    may_keep &= name == PlainName(name) && !absl::StrContains(name, '.') && name != "secret" &&
                name != "sample" && (names.empty() || names.back() < name);
    names.push_back(name);
  }
  if (may_keep) return names;
  for (size_t i = 0; i < names.size(); ++i) names[i] = Numbered(i, names.size(), names[i]);
  return names;
}

// A schema and a statement refer to groups by their names.
Words FoldersOf(const Words& groups) {
  Words folders = NamesInOrder(groups, /*may_keep=*/true);
  for (std::string& folder : folders) folder += "/";
  return folders;
}

class IcpcDataWriter {
 public:
  IcpcDataWriter(Writing& writing, IcpcVersion version, const Scoring& scoring,
                 const IcpcFlags& flags)
      : writing_(writing),
        problem_(writing.problem),
        is_draft_(version == IcpcVersion::kDraft),
        scoring_(scoring),
        flags_(flags) {}

  absl::Status Write() {
    Tests samples;
    Tests secret;
    for (size_t i = 0; i < problem_.tests.size(); ++i) {
      (problem_.tests[i].sample ? samples : secret).push_back(i);
    }
    const bool grades_samples = is_draft_ && !scoring_.is_pass_fail && !samples.empty();
    JUIZ_RETURN_IF_ERROR(AddTests(
        "data/sample/",
        grades_samples ? "grader_flags: first_error\naccept_score: 0\nrange: -inf +inf\n" : "",
        samples, 0));
    AddLoneInteractions();
    if (!is_draft_ && problem_.is_batch() && !samples.empty()) AddSettingsOfTrials(samples[0]);
    if (!scoring_.is_pass_fail) return AddSubtasks(/*has_samples=*/!samples.empty());
    return AddTests("data/secret/", "", secret.empty() ? samples : secret, 0,
                    /*keeps_groups=*/true);
  }

 private:
  void AddSettings(const std::string& folder, const std::string& yaml) {
    writing_.Add(folder + (is_draft_ ? "testdata.yaml" : "test_group.yaml"), yaml);
  }

  // The lines of settings that give a test its flags.
  absl::StatusOr<std::string> FlagSettings(size_t test, double worth) const {
    Words checker = WithoutEmptyGroup(flags_.checker[test]);
    if (flags_.checker_takes_worth) checker.insert(checker.begin(), Decimal(worth));
    std::string yaml;
    for (const auto& [program, flags] :
         {std::pair("output", checker),
          std::pair("input", WithoutEmptyGroup(flags_.validator[test]))}) {
      if (flags.empty()) continue;
      if (!is_draft_) {
        absl::StrAppend(&yaml, program, "_validator_args: ", YamlList(flags), "\n");
        continue;
      }
      for (const std::string& flag : flags) {
        if (SplitWords(flag) != Words{flag}) return writing_.Cannot("the flag ", Quoted(flag));
      }
      absl::StrAppend(&yaml, program, "_validator_flags: ", YamlString(absl::StrJoin(flags, " ")),
                      "\n");
    }
    return yaml;
  }

  void AddTest(size_t index, const std::string& stem) {
    const Test& test = problem_.tests[index];
    writing_.AddTest(test, stem + ".in", stem + ".ans");
    if (!stem.starts_with("data/sample/")) return;
    const auto show = [&](const char* ending, const std::optional<Content>& content) {
      if (!content) return;
      writing_.files[absl::StrCat(stem, ending, ".statement")] = {*content};
      writing_.files[absl::StrCat(stem, ending, ".download")] = {*content};
    };
    bool has_own_files = false;
    for (const char* ending : kShownEndings) {
      const PackageFile* file = FindFile(writing_.materials.package, "data/" + test.name + ending);
      if (file != nullptr) writing_.files[stem + ending] = {file->content};
      has_own_files |= file != nullptr;
    }
    if (has_own_files || !problem_.shown.contains(index)) return;
    show(".in", problem_.shown.at(index).input);
    show(".ans", problem_.shown.at(index).answer);
  }

  // A sample of an interactive problem may be only for showing.
  void AddLoneInteractions() {
    const Package& package = writing_.materials.package;
    for (const auto& [path, file] : FilesUnder(package, "data/sample/")) {
      if (ExtensionOf(path) != ".interaction") continue;
      if (package.contains(absl::StrCat(FolderOf(path), StemOf(path), ".in"))) continue;
      const std::string name = PlainName(NameOf(path));
      const bool is_taken =
          writing_.files.contains(absl::StrCat("data/sample/", StemOf(name), ".in"));
      writing_.files[absl::StrCat("data/sample/", is_taken ? "shown-" : "", name)] = {file.content};
    }
  }

  // BAPCtools tries a checker on changed answers to the samples, with the flags of these folders.
  void AddSettingsOfTrials(size_t sample) {
    Words flags = WithoutEmptyGroup(flags_.checker[sample]);
    // The adapter ignores these two. They tell BAPCtools that a checker may reject such changes.
    if (flags_.checker_is_adapted) {
      flags.insert(flags.end(), {"space_change_sensitive", "case_sensitive"});
    }
    if (flags.empty() || flags_.checker_takes_worth || !writing_.HasFilesIn("output_validator/"))
      return;
    for (const char* folder : {"data/invalid_output/", "data/valid_output/"}) {
      AddSettings(folder, absl::StrCat("output_validator_args: ", YamlList(flags), "\n"));
    }
  }

  // Adds a folder of tests with the given settings. In the draft, flags belong to a folder, so
  // tests whose flags differ go into subfolders. So do those of different groups, if
  // `keeps_groups`.
  absl::Status AddTests(const std::string& folder, std::string yaml, const Tests& tests,
                        double worth, bool keeps_groups = false) {
    struct Run {
      Tests tests;
      Words flags;
    };
    std::vector<Run> runs;
    Words groups;
    for (const size_t test : tests) {
      JUIZ_ASSIGN_OR_RETURN(const std::string flags, FlagSettings(test, worth));
      const std::string& group = problem_.tests[test].group;
      if (runs.empty() || (is_draft_ && runs.back().flags[0] != flags) ||
          (keeps_groups && groups.back() != group)) {
        runs.emplace_back();
        groups.push_back(group);
      }
      runs.back().tests.push_back(test);
      runs.back().flags.push_back(flags);
    }
    const Words subfolders = FoldersOf(groups);
    for (size_t i = 0; i < runs.size(); ++i) {
      const Run& run = runs[i];
      const std::string inner = runs.size() == 1 ? folder : folder + subfolders[i];
      const bool share_flags = std::ranges::count(run.flags, run.flags[0]) == std::ssize(run.flags);
      const std::string shared = share_flags ? run.flags[0] : "";
      if (runs.size() == 1) {
        yaml += shared;
      } else if (!shared.empty() || !is_draft_) {
        // In 2025-09, only this file makes a folder a group.
        AddSettings(inner, shared.empty() ? "{}\n" : shared);
      }
      Words names;
      for (const size_t test : run.tests) names.push_back(problem_.tests[test].name);
      // An output that is handed in is named for its test.
      names = NamesInOrder(names, /*may_keep=*/problem_.takes_outputs());
      for (size_t j = 0; j < run.tests.size(); ++j) {
        const std::string stem = inner + names[j];
        AddTest(run.tests[j], stem);
        if (!share_flags && !run.flags[j].empty()) writing_.Add(stem + ".yaml", run.flags[j]);
      }
    }
    if (!yaml.empty()) AddSettings(folder, yaml);
    return absl::OkStatus();
  }

  absl::Status AddSubtasks(bool has_samples) {
    std::vector<Subtask> subtasks = scoring_.subtasks;
    const auto is_only_samples = [&](const Subtask& subtask) {
      return subtask.points == 0 &&
             std::ranges::all_of(subtask.tests, [&](size_t i) { return problem_.tests[i].sample; });
    };
    if (!std::ranges::all_of(subtasks, is_only_samples)) std::erase_if(subtasks, is_only_samples);
    // The default grader rounds what each group earns, which could take a sum past its range.
    const bool is_exact = std::ranges::all_of(
        subtasks, [](const Subtask& subtask) { return std::fmod(subtask.points, 1.0 / 64) == 0; });
    const auto range = [&](double most) {
      return is_exact ? absl::StrCat("range: 0 ", Decimal(most), "\n") : "";
    };
    if (const auto digits = problem_.groups[0].score_digits;
        digits && (scoring_.partial_credit || !is_exact)) {
      writing_.Note("scores are no longer rounded to ", *digits, " decimal places");
    }

    Words names;
    for (const Subtask& subtask : subtasks) names.push_back(subtask.name);
    const Words folders = FoldersOf(names);
    double total = 0;
    for (size_t i = 0; i < subtasks.size(); ++i) {
      const Subtask& subtask = subtasks[i];
      if (subtask.threshold) return writing_.Cannot("the threshold of ", subtask.name);
      if (subtask.rule == Subtask::Rule::kProduct) {
        return writing_.Cannot("the product of partial scores in ", subtask.name);
      }
      const bool adds_up = subtask.rule == Subtask::Rule::kEach;
      std::string yaml;
      if (is_draft_) {
        yaml = absl::StrCat(
            adds_up ? "on_reject: continue\ngrader_flags: sum first_error accept_if_any_accepted\n"
                    : "on_reject: break\ngrader_flags: min first_error\n",
            "accept_score: ", Decimal(subtask.points), "\n", range(subtask.most()));
      } else if (std::abs(subtask.most() - std::round(subtask.most())) > 1e-6) {
        return writing_.Cannot("a group that is worth ", subtask.most(),
                               " points, which is no whole number");
      } else {
        yaml = absl::StrCat("max_score: ", std::llround(subtask.most()), "\nscore_aggregation: ",
                            adds_up                   ? "sum"
                            : scoring_.partial_credit ? "min"
                                                      : "pass-fail",
                            "\n");
      }
      JUIZ_RETURN_IF_ERROR(
          AddTests("data/secret/" + folders[i], yaml, subtask.tests, subtask.points));
      total += subtask.most();
    }
    if (!is_draft_) {
      AddSettings("data/secret/", absl::StrCat("max_score: ", std::llround(total), "\n"));
      return absl::OkStatus();
    }
    const std::string sum = "on_reject: continue\ngrader_flags: sum first_error";
    AddSettings("data/", absl::StrCat(sum, has_samples ? " ignore_sample\n" : "\n", range(total)));
    AddSettings("data/secret/", sum + " accept_if_any_accepted\n");
    return absl::OkStatus();
  }

  Writing& writing_;
  const Problem& problem_;
  const bool is_draft_;
  const Scoring& scoring_;
  const IcpcFlags& flags_;
};

}  // namespace

absl::Status AddIcpcData(Writing& writing, IcpcVersion version, const Scoring& scoring,
                         const IcpcFlags& flags) {
  return IcpcDataWriter(writing, version, scoring, flags).Write();
}

}  // namespace juiz::exporting
