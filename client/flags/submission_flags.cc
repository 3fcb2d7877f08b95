// The commands of the queue.

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "client/commands/commands.h"
#include "client/flags/command_set.h"
#include "services/base/text.h"

namespace juiz::client {
namespace {

// Takes "wrong-answer", and also "wrong answer" and "VERDICT_WRONG_ANSWER", which `juiz` prints.
void AddEnumFlag(CLI::App& command, const char* flag, const google::protobuf::EnumDescriptor& type,
                 const std::function<void(int)>& set, const char* meaning) {
  const std::string prefix(absl::StripSuffix(type.value(0)->name(), "UNSPECIFIED"));
  const auto plain = [prefix](const std::string& name) {
    return absl::StrReplaceAll(absl::AsciiStrToLower(absl::StripPrefix(name, prefix)),
                               {{"_", "-"}, {" ", "-"}});
  };
  std::vector<std::string> names;
  std::map<std::string, int> numbers;
  for (int i = 1; i < type.value_count(); ++i) {
    numbers[names.emplace_back(plain(std::string(type.value(i)->name())))] =
        type.value(i)->number();
  }
  const auto take = [=](const std::string& name) { set(numbers.at(name)); };
  AddSetter<std::string>(command, flag, "NAME", take, meaning)
      ->transform(plain)
      ->check(OneOf(names));
}

void AddFilter(CLI::App& command, v1::SubmissionFilter& filter) {
  const auto add = [&](const char* flag, const char* type, std::string* field,
                       const char* meaning) {
    AddOption(command, flag, type, *field, meaning)->transform([](const std::string& text) {
      return Printable(text);
    });
  };
  add("--problem", kProblemType, filter.mutable_problem(), "Only those for this problem");
  add("--language", "ID", filter.mutable_language(), "Only those in this language");
  add("--owner", "NAME", filter.mutable_owner(), "Only those of this token's name");
  AddEnumFlag(
      command, "--state", *v1::SubmissionState_descriptor(),
      [&](int state) { filter.set_state(static_cast<v1::SubmissionState>(state)); },
      "Only those in this state");
  AddEnumFlag(
      command, "--verdict", *v1::Verdict_descriptor(),
      [&](int verdict) { filter.set_verdict(static_cast<v1::Verdict>(verdict)); },
      "Only those with this verdict");
}

CLI::Option* AddSubmissionId(CLI::App& command, std::string& id) {
  return AddOption(command, "ID", kSubmissionType, id, "A submission's id");
}

void DefineSubmit(CLI::App& command, SubmitArguments& arguments) {
  AddProblem(command, arguments.problem,
             "An id or a package's path; with --input it may be left out");
  AddOption(command, "FILE", "FILE", arguments.source.paths, "The program; its main file first");
  AddLanguage(command, arguments.source.language);
  CLI::Option* outputs = AddOutputs(command, arguments.outputs);
  command.add_flag("--no-wait", arguments.no_wait, "Print only the id, and do not wait");
  command.add_flag("--stop-on-failure", arguments.stop_on_failure,
                   "Skip the tests after a failure");
  AddOption(command, "--key", "TEXT", arguments.idempotency_key,
            "Submitting again with this key makes no second submission");
  AddOption(command, "--webhook", "URL", arguments.webhook_url,
            "Where the server is to post the verdict");
  command.option_defaults()->group("With your own test");
  CLI::Option* input = AddOption(command, "--input", "FILE", arguments.input_file,
                                 "Run on this input, and show the output")
                           ->excludes(outputs);
  AddOption(command, "--answer", "FILE", arguments.answer_file, "Compare the output with this")
      ->needs(input);
  AddLimits(command, arguments.limits);
}

void DefineStatus(CLI::App& command, StatusArguments& arguments) {
  AddSubmissionId(command, arguments.id)->required();
  command.add_flag("--wait", arguments.wait, "Follow it until it is done");
}

void DefineSubmissions(CLI::App& command, SubmissionsArguments& arguments) {
  AddFilter(command, arguments.filter);
  AddOption(command, "--limit", "N", arguments.most_listed, "How many; 0 is all")
      ->capture_default_str()
      ->check(WholeNumber(0, 1'000'000'000));
}

void DefineCancel(CLI::App& command, CancelArguments& arguments) {
  AddSubmissionId(command, arguments.id)->required();
}

void DefineRejudge(CLI::App& command, RejudgeArguments& arguments) {
  AddSubmissionId(command, arguments.id);
  AddFilter(command, arguments.filter);
  command.add_flag("--all", arguments.all, "Every submission that was not cancelled");
}

}  // namespace

void AddSubmissionCommands(CommandSet& commands) {
  commands.Add({"submit", "Store a program, and wait for its verdict", "juiz submit bits bits.cpp"},
               DefineSubmit, Submit);
  commands.Add({"status", "Show a submission", "juiz status \"$id\" --wait"}, DefineStatus, Status);
  commands.Add({"submissions", "List submissions, the newest first",
                "juiz submissions --problem bits --verdict wrong-answer"},
               DefineSubmissions, Submissions);
  commands.Add({"cancel", "Cancel a submission that has no verdict yet", "juiz cancel \"$id\""},
               DefineCancel, Cancel);
  commands.Add({"rejudge", "Judge submissions again, keeping their earlier results",
                "juiz rejudge --problem bits"},
               DefineRejudge, Rejudge);
}

}  // namespace juiz::client
