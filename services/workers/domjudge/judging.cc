#include "services/workers/domjudge/judging.h"

#include "absl/strings/escaping.h"
#include "services/base/digest.h"
#include "services/base/status.h"
#include "services/workers/domjudge/compile.h"

namespace juiz::domjudge {
namespace {

std::string FolderOfTest(const Task& task) { return absl::StrCat("testcase", task.test, "/"); }

}  // namespace

Judging::Judging(Shared& shared, Client& client, const std::string& hostname, const Task& first)
    : shared_(shared),
      client_(client),
      hostname_(hostname),
      id_(first.judging),
      uuid_(first.uuid),
      downloads_(shared.judge, shared.status.caller(), shared.cache, client, shared.stopping) {}

absl::StatusOr<bool> Judging::Prepare(const Task& task) {
  if (program_ != nullptr) return true;
  JUIZ_ASSIGN_OR_RETURN(const Json config, client_.Call({"GET", "config"}));
  JUIZ_ASSIGN_OR_RETURN(settings_, Settings::Read(config));
  JUIZ_ASSIGN_OR_RETURN(runner_,
                        InSlot([&] { return OpenRunner(shared_.judge, task, shared_.stopping); }));
  // The jury can do without the versions.
  ReportVersions(task).IgnoreError();

  // The judgehosts that share a judging compile it once.
  const auto compile = [&]() -> absl::StatusOr<Build> {
    JUIZ_ASSIGN_OR_RETURN(const std::vector<CodeFile> sources, downloads_.GetSources(task));
    for (const CodeFile& file : sources)
      shared_.outputs.Keep(task, {{"compile/" + file.name, file.content}});
    JUIZ_ASSIGN_OR_RETURN(const BuiltScript* script, FindScript(task.compile));
    return InSlot(
        [&] { return Compile(*runner_, *script->program, task, sources, shared_.stopping); });
  };
  const std::string key = Digest(absl::StrCat("judging ", id_, " ", uuid_, " ", task.compile.hash));
  JUIZ_ASSIGN_OR_RETURN(const BuildCache::Result built,
                        shared_.cache.Get(key, shared_.stopping, compile));
  const Json report = Json::parse(built.log);
  const bool succeeded = report["succeeded"];
  std::string output;
  absl::Base64Unescape(TextIn(report, "output"), &output);
  shared_.outputs.Keep(task, {{"compile.out", Content(output)}});
  const Request update{"PUT",
                       absl::StrCat("judgehosts/update-judging/", hostname_, "/", task.id),
                       {{"compile_success", succeeded ? "1" : "0"},
                        {"output_compile", ForStorage(Content(output))},
                        {"compile_metadata", absl::Base64Escape(TextIn(report, "metadata"))},
                        {"entry_point", TextIn(report, "entry_point")}}};
  JUIZ_RETURN_IF_ERROR(client_.Call(update).status());
  if (succeeded) program_ = built.entry;
  return succeeded;
}

absl::Status Judging::ReportVersions(const Task& task) {
  JUIZ_ASSIGN_OR_RETURN(
      const Json commands,
      client_.Call({"GET", absl::StrCat("judgehosts/get_version_commands/", task.id)}));
  Form form;
  for (const std::string tool : {"compiler", "runner"}) {
    const std::string command = TextIn(commands, (tool + "_version_command").c_str());
    if (command.empty()) continue;
    form[tool] = absl::Base64Escape(
        InSlot([&] { return AskVersion(*runner_, task, command, shared_.stopping); }));
  }
  if (form.empty()) return absl::OkStatus();
  form["hostname"] = hostname_;
  return client_.Call({"PUT", absl::StrCat("judgehosts/check_versions/", task.id), form}).status();
}

absl::StatusOr<const BuiltScript*> Judging::FindScript(const Script& script) {
  if (!scripts_.contains(script.hash)) {
    JUIZ_ASSIGN_OR_RETURN(scripts_[script.hash], downloads_.GetScript(script));
  }
  return &scripts_.at(script.hash);
}

absl::StatusOr<TestReport> Judging::Run(const Task& task) {
  JUIZ_ASSIGN_OR_RETURN(const TestFiles files, downloads_.GetTest(task));
  JUIZ_ASSIGN_OR_RETURN(const BuiltScript* run, FindScript(task.run));
  JUIZ_ASSIGN_OR_RETURN(const BuiltScript* compare,
                        task.is_interactive ? run : FindScript(task.compare));
  const TestSetup setup{*runner_, *program_, *run, *compare->program, files, settings_};
  JUIZ_ASSIGN_OR_RETURN(TestReport report,
                        InSlot([&] { return RunTest(task, setup, shared_.stopping); }));
  KeptOutputs::Files kept = {{"program.err", report.errors},
                             {"program.meta", Content(report.metadata)},
                             {"judgemessage.txt", Content(report.judge_message)}};
  std::erase_if(kept, [](const auto& file) { return file.second.size() == 0; });
  kept["program.out"] = report.output;
  for (const auto& [name, content] : kept)
    shared_.outputs.Keep(task, {{FolderOfTest(task) + name, content}});
  return report;
}

// The server's pages know an output that was cut short by its last line.
std::string Judging::ForStorage(const Content& content) const {
  const size_t limit = settings_.stored_bytes < 0 ? std::string::npos : settings_.stored_bytes;
  std::string text;
  ContentReader reader(content);
  for (absl::string_view piece = reader.Next(); !piece.empty() && text.size() <= limit;
       piece = reader.Next())
    absl::StrAppend(&text, piece);
  if (text.size() > limit) {
    text.resize(limit);
    absl::StrAppend(&text, "\n[output storage truncated after ", limit, " B]\n");
  }
  return absl::Base64Escape(text);
}

Form Judging::FormOf(const TestReport& report) const {
  return {{"runresult", report.result},
          {"output_run", ForStorage(report.output)},
          {"output_error", ForStorage(report.errors)},
          {"output_diff", ForStorage(Content(report.judge_message))},
          {"output_system", ForStorage(Content(report.system_message))},
          {"team_message", ForStorage(Content(report.team_message))},
          {"metadata", absl::Base64Escape(report.metadata)},
          {"compare_metadata", absl::Base64Escape(report.compare_metadata)}};
}

absl::Status Judging::Prefetch(const Task& task) {
  for (const Script* script : {&task.compile, &task.run, &task.compare}) {
    if (!script->id.empty() && !script->hash.empty())
      JUIZ_RETURN_IF_ERROR(downloads_.GetScript(*script).status());
  }
  return task.test.empty() ? absl::OkStatus() : downloads_.GetTest(task).status();
}

absl::Status Judging::SendDebugInfo(const Task& task) {
  KeptOutputs::Files files = shared_.outputs.Find(task);
  const bool wants_all = !task.run.id.empty();
  std::string wanted = FolderOfTest(task) + "program.out";
  if (wants_all && !files.empty()) {
    JUIZ_ASSIGN_OR_RETURN(const BuiltScript* script, FindScript(task.run));
    wanted = "package";
    Invocation call = ScriptInvocation(task.run);
    for (const auto& [name, content] : files)
      call.files[absl::StrCat(id_, "/", name)] = InputFile::Of(content, /*verbatim=*/true);
    call.arguments = {WorkingFolder() + "/" + id_, WorkingFolder() + "/" + wanted};
    call.collect = {wanted};
    Outcome outcome = InSlot([&] { return Invoke(*script->program, call, shared_.stopping); });
    if (!outcome.ended_well())
      return absl::InternalError("the debug script: " + outcome.Explanation());
    files = std::move(outcome.files);
  }
  if (!files.contains(wanted)) return absl::NotFoundError("its files are no longer kept");
  JUIZ_ASSIGN_OR_RETURN(const std::string bytes, files[wanted].ReadAll());
  return client_
      .Call({"POST",
             absl::StrCat("judgehosts/add-debug-info/", hostname_, "/", task.id),
             {{wants_all ? "full_debug" : "output_run", absl::Base64Escape(bytes)}}})
      .status();
}

}  // namespace juiz::domjudge
