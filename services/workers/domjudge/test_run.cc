#include "services/workers/domjudge/test_run.h"

#include <csignal>

#include "absl/strings/str_format.h"
#include "services/base/status.h"
#include "services/judge/conventions.h"

namespace juiz::domjudge {
namespace {

constexpr int kAcceptedStatus = 42;
constexpr int kRejectedStatus = 43;
// Linkers and JVMs start threads for each of the host's cores.
constexpr int kScriptProcesses = 1024;
constexpr int64_t kTranscriptBytes = kMiB;
constexpr char kJudgeMessageFile[] = "feedback/judgemessage.txt";

using Feedback = std::map<std::string, Content>;

// One run of the submission, and of the script that judges it.
struct Pass {
  Outcome solution;
  Outcome jury;
};

// As a shell would give it.
int StatusOf(const Outcome& outcome) {
  return outcome.exited() ? outcome.exit_code
                          : 128 + (outcome.signal != 0 ? outcome.signal : SIGKILL);
}

std::string TextOfFile(const Feedback& files, const std::string& name) {
  return files.contains(name) ? files.at(name).ReadAll().value_or("") : "";
}

// In the form that the server's pages lay out as a dialogue.
Content TranscriptOf(const Pass& pass) {
  std::multimap<absl::Time, std::pair<char, const std::string*>> messages;
  for (const SentBytes& sent : pass.jury.sent) messages.insert({sent.time, {'>', &sent.bytes}});
  for (const SentBytes& sent : pass.solution.sent) messages.insert({sent.time, {'<', &sent.bytes}});
  std::string text;
  for (const auto& [time, message] : messages) {
    absl::StrAppendFormat(&text, "[%7.3fs/%d]%c: %s\n",
                          absl::ToDoubleSeconds(time - messages.begin()->first),
                          message.second->size(), message.first, *message.second);
  }
  return Content(std::move(text));
}

class TestRun {
 public:
  TestRun(const Task& task, const TestSetup& setup, const Cancellation& cancellation)
      : task_(task),
        setup_(setup),
        cancellation_(cancellation),
        jury_(task.is_interactive ? task.run : task.compare) {}

  absl::StatusOr<TestReport> Run() const {
    Content input = setup_.files.input;
    Feedback feedback;
    for (int number = 1;; ++number) {
      JUIZ_ASSIGN_OR_RETURN(Pass pass, task_.is_interactive ? Interact(input, feedback)
                                                            : RunAndCompare(input, feedback));
      // No result of a damaged program or test counts.
      JUIZ_RETURN_IF_ERROR(setup_.program.Check());
      JUIZ_RETURN_IF_ERROR(setup_.files.entry->Check());
      JUIZ_ASSIGN_OR_RETURN(TestReport report, Report(pass));
      feedback = std::move(pass.jury.files);
      const auto next = feedback.extract(kNextPassInput);
      if (report.result != "correct" || !next) return report;
      if (number >= task_.most_passes) {
        return Blame(jury_,
                     Broken(absl::StrCat(jury_.kind, " script ", jury_.id, " asked for more than ",
                                         task_.most_passes, " passes")));
      }
      input = next.mapped();
    }
  }

 private:
  Invocation SolutionCall() const {
    const absl::Duration limit = task_.limits.time;
    const absl::Duration stop_at = limit + setup_.settings.OvershootFor(limit) + task_.overshoot;
    Invocation call{.limits = task_.limits,
                    .processes = task_.processes,
                    .keeps_errors = true,
                    .disk_bytes = task_.limits.output_bytes,
                    .truncates_output = true,
                    .command = {MountPoint("execdir") + "/program"},
                    .mounts = {{setup_.program.files, MountPoint("execdir")}}};
    call.limits.overtime = absl::FDivDuration(stop_at, limit);
    call.limits.wall = task_.is_interactive ? 2 * stop_at : stop_at;
    return setup_.runner.WithToolchains(std::move(call));
  }

  Invocation JuryCall(const Content& input, const Feedback& feedback) const {
    Invocation call = ScriptInvocation(jury_);
    call.files = {{"testdata.in", InputFile::Borrow(&input, /*verbatim=*/true)},
                  {"testdata.out", InputFile::Borrow(&setup_.files.answer, /*verbatim=*/true)},
                  {kJudgeMessageFile, {}}};
    for (const auto& [name, content] : feedback)
      call.files[name] = InputFile::Borrow(&content, /*verbatim=*/true);
    for (const char* name : {"testdata.in", "testdata.out", "feedback/"})
      call.arguments.push_back(WorkingFolder() + "/" + name);
    call.collect = {"feedback"};
    return call;
  }

  absl::StatusOr<Pass> RunAndCompare(const Content& input, const Feedback& feedback) const {
    Invocation call = SolutionCall();
    call.input = InputFile::Borrow(&input, /*verbatim=*/true);
    const Program* program = &setup_.runner.program();
    if (!setup_.run.only_redirects) {
      program = setup_.run.program.get();
      call.input_file = "testdata.in";
      call.output_file = "program.out";
      call.output_file_is_optional = true;
      call.arguments = {call.input_file, call.output_file, std::exchange(call.command, {})[0]};
    }
    Pass pass{Invoke(*program, call, cancellation_)};
    if (pass.solution.verdict == v1::VERDICT_JUDGE_ERROR)
      return absl::InternalError(pass.solution.message);
    Invocation compare = JuryCall(input, feedback);
    compare.input = InputFile::Borrow(&pass.solution.output, /*verbatim=*/true);
    std::ranges::copy(task_.compare_arguments, std::back_inserter(compare.arguments));
    pass.jury = Invoke(setup_.compare, compare, cancellation_);
    if (pass.jury.verdict == v1::VERDICT_JUDGE_ERROR) return absl::InternalError(pass.jury.message);
    return pass;
  }

  absl::StatusOr<Pass> Interact(const Content& input, const Feedback& feedback) const {
    Invocation interactor = JuryCall(input, feedback);
    interactor.errors_to_output = false;
    const auto accepts = [](int status) { return status == kAcceptedStatus; };
    JUIZ_ASSIGN_OR_RETURN(
        std::vector<Outcome> outcomes,
        InvokeGroup(
            {{*setup_.run.program, interactor, accepts}, {setup_.runner.program(), SolutionCall()}},
            {.pipes = {{.writer = 0, .reader = 1}, {.writer = 1, .reader = 0}},
             .recorded_bytes = kTranscriptBytes},
            cancellation_));
    return Pass{std::move(outcomes[1]), std::move(outcomes[0])};
  }

  // The result, and a line that explains it.
  std::pair<const char*, std::string> Decide(const Pass& pass) const {
    const auto& [solution, jury] = pass;
    const bool rejected = StatusOf(jury) == kRejectedStatus;
    if (task_.is_interactive && rejected && !solution.cut_short && !solution.ended_well())
      return {"wrong-answer", "The interactor rejected the submission before that had ended."};
    if (solution.verdict == v1::VERDICT_TIME_LIMIT_EXCEEDED)
      return {"timelimit", "The submission " + solution.message + "."};
    if (solution.cpu_time > task_.limits.time) return {"timelimit", "The submission was too slow."};
    if (solution.verdict != v1::VERDICT_OUTPUT_LIMIT_EXCEEDED && !solution.ended_well())
      return {"run-error", "The submission failed: " + solution.message + "."};
    if (!solution.ended_well() || solution.dropped_output_bytes > 0)
      return {"output-limit", "The submission " + OutputLimitExceeded(task_.limits).message + "."};
    if (!rejected) return {"correct", "The output is correct."};
    if (!task_.is_interactive && solution.output.size() == 0)
      return {"no-output", "The submission printed nothing."};
    return {"wrong-answer", "The output is wrong."};
  }

  absl::StatusOr<TestReport> Report(const Pass& pass) const {
    const auto& [solution, jury] = pass;
    std::string told = TextOfFile(jury.files, kJudgeMessageFile);
    for (const std::string& more :
         {TextOfFile(jury.files, "feedback/judgeerror.txt"), jury.errors.Bytes()}) {
      if (!more.empty()) absl::StrAppend(&told, "\nThe validator also wrote:\n", more);
    }
    // The interactor is stopped if it is too far behind a submission that has failed.
    const bool is_excused = solution.cut_short && jury.ending == v1::Run::ENDING_STOPPED;
    if (!is_excused && StatusOf(jury) != kAcceptedStatus && StatusOf(jury) != kRejectedStatus) {
      const std::string how = jury.ended_well() ? "exited with status 0" : jury.message;
      return Blame(jury_, Broken(absl::StrCat(jury_.kind, " script ", jury_.id,
                                              " gave no verdict, which is status 42 or 43: ", how),
                                 told));
    }
    if (jury.lost_files)
      return Blame(jury_, Broken("the validator left too much feedback to keep"));
    const auto [result, explanation] = Decide(pass);
    return TestReport{.result = result,
                      .cpu_time = solution.cpu_time,
                      .output = task_.is_interactive ? TranscriptOf(pass) : solution.output,
                      .errors = solution.all_errors,
                      .judge_message = std::move(told),
                      .team_message = TextOfFile(jury.files, "feedback/teammessage.txt"),
                      .system_message = explanation + "\n",
                      .metadata = MetadataOf(solution),
                      .compare_metadata = MetadataOf(jury)};
  }

  const Task& task_;
  const TestSetup& setup_;
  const Cancellation& cancellation_;
  const Script& jury_;
};

}  // namespace

absl::StatusOr<TestReport> RunTest(const Task& task, const TestSetup& setup,
                                   const Cancellation& cancellation) {
  return TestRun(task, setup, cancellation).Run();
}

Invocation ScriptInvocation(const Script& script) {
  return {.limits = script.limits,
          .errors_to_output = true,
          .processes = kScriptProcesses,
          // Its files are in memory too.
          .disk_bytes = std::min(script.file_bytes, script.limits.memory_bytes),
          .truncates_output = true};
}

std::string MetadataOf(const Outcome& outcome) {
  const bool was_stopped = outcome.verdict == v1::VERDICT_TIME_LIMIT_EXCEEDED;
  return absl::StrFormat(
      "exitcode: %d\n%swall-time: %.3f\ncpu-time: %.3f\ntime-used: cpu-time\ntime-result: %s\n"
      "memory-bytes: %d\noutput-truncated: %s\nstdout-bytes: %d\n",
      StatusOf(outcome), outcome.signal != 0 ? absl::StrCat("signal: ", outcome.signal, "\n") : "",
      absl::ToDoubleSeconds(outcome.wall_time), absl::ToDoubleSeconds(outcome.cpu_time),
      was_stopped ? "hard-timelimit" : "", outcome.memory_bytes,
      outcome.dropped_output_bytes > 0 ? "stdout" : "",
      outcome.output.size() + outcome.dropped_output_bytes);
}

}  // namespace juiz::domjudge
