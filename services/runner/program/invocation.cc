#include "services/runner/program/invocation.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <list>
#include <utility>

#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/spool.h"
#include "services/blob/text_reader.h"
#include "services/runner/program/sources.h"

namespace juiz {
namespace {

class Tee final : public ByteSink {
 public:
  Tee(ByteSink& first, ByteSink& second) : first_(first), second_(second) {}

  absl::Status Write(absl::string_view bytes) override {
    JUIZ_RETURN_IF_ERROR(first_.Write(bytes));
    return second_.Write(bytes);
  }

 private:
  ByteSink& first_;
  ByteSink& second_;
};

// Gathers what a program prints, up to the output limit.
class Capture final : public ByteSink {
 public:
  Capture(const RunContext& context, const Invocation& invocation)
      : invocation_(invocation), spool_(context.spool_folder, invocation.limits.output_bytes) {}

  absl::Status Write(absl::string_view bytes) override {
    if (!invocation_.truncates_output) return spool_.Write(bytes);
    const absl::string_view kept = bytes.substr(0, invocation_.limits.output_bytes - spool_.size());
    dropped_bytes_ += std::ssize(bytes) - std::ssize(kept);
    return kept.empty() ? absl::OkStatus() : spool_.Write(kept);
  }

  Content Take() { return spool_.Take(); }
  int64_t dropped_bytes() const { return dropped_bytes_; }

 private:
  const Invocation& invocation_;
  Spool spool_;
  int64_t dropped_bytes_ = 0;
};

// The program's command, with what the invocation changes in it apart from files and limits.
Command CommandOf(const Program& program, const Invocation& invocation) {
  Command command = program.MakeCommand(invocation.limits, invocation.harness);
  Words& argv = command.argv;
  if (!invocation.command.empty()) argv = invocation.command;
  argv.insert(argv.end(), invocation.arguments.begin(), invocation.arguments.end());
  argv.insert(argv.begin(), invocation.launcher.begin(), invocation.launcher.end());
  for (const Mount& mount : invocation.mounts) {
    if (std::ranges::count(command.mounts, mount.target, &Mount::target) == 0)
      command.mounts.push_back(mount);
  }
  for (const std::string& variable : invocation.environment) {
    const std::string name = variable.substr(0, variable.find('=') + 1);
    std::erase_if(command.environment, [&](const auto& own) { return own.starts_with(name); });
    command.environment.push_back(variable);
  }
  if (!invocation.launcher.empty() || !invocation.command.empty() || !invocation.mounts.empty())
    command.interpreter.reset();
  return command;
}

// What one participant's command borrows, and where its output goes.
class StagedRun {
 public:
  explicit StagedRun(const Participant& participant)
      : participant_(participant),
        invocation_(participant.invocation),
        output_(participant.program.context(), invocation_),
        all_errors_(participant.program.context(), invocation_) {}

  absl::StatusOr<GroupMember> MakeMember() {
    Command command = CommandOf(participant_.program, invocation_);
    // A program's own data may neither block a file that it is given, nor pass for its output.
    const auto make_room = [&](const std::filesystem::path& name) {
      std::erase_if(command.files,
                    [&](const auto& file) { return Clash(file.name, name.lexically_normal()); });
    };
    std::map<std::string, InputFile> files = invocation_.files;
    const bool reads_file = !invocation_.input_file.empty();
    if (reads_file) files[invocation_.input_file] = invocation_.input;
    const auto if_free = [&](const std::string& name) {
      const auto clashes = [&](const auto& file) { return Clash(file.first, name); };
      return std::ranges::any_of(files, clashes) ? "" : name;
    };
    const std::string stdin_file = if_free(invocation_.stdin_file);
    output_file_ = needs_file() ? invocation_.output_file : if_free(invocation_.stdout_file);
    for (const auto& [name, file] : files) make_room(name);
    make_room(stdin_file);
    make_room(output_file_);
    for (const auto& [name, file] : files) {
      JUIZ_ASSIGN_OR_RETURN(const int content, Hold(file));
      command.files.push_back({name, content, file.executable});
    }
    JUIZ_ASSIGN_OR_RETURN(const int input, Hold(reads_file ? InputFile() : invocation_.input));
    command.descriptors.push_back(input);
    if (!stdin_file.empty()) command.files.push_back({stdin_file, input});
    command.limits.wall_time = invocation_.limits.wall.value_or(
        std::max(command.limits.wall_time, command.limits.cpu_time + invocation_.extra_wall_time));
    command.limits.processes = invocation_.processes.value_or(command.limits.processes);
    command.limits.disk_bytes = invocation_.disk_bytes.value_or(command.limits.disk_bytes);
    wall_limit_ = command.limits.wall_time;
    command.collect = invocation_.collect;

    GroupMember member{.out = &output_, .err = &errors_, .may_accept = participant_.may_accept};
    if (participant_.program.language().separate_reports) member.events = &events_;
    if (!output_file_.empty()) {
      command.collect.push_back(output_file_);
      command.limits.disk_bytes += invocation_.limits.output_bytes;
    }
    if (needs_file()) member.out = nullptr;
    if (invocation_.keeps_errors) member.err = &kept_errors_;
    // The excerpt still sees the errors, since a runtime may say there that it ran out of memory.
    if (invocation_.errors_to_output) member.out = member.err = member.out ? &both_ : member.err;
    member.command = std::move(command);
    return member;
  }

  Outcome TakeOutcome(MemberReport& run) {
    std::map<std::string, Content> files;
    for (CollectedFile& file : run.report.files) {
      const off_t size = lseek(file.content.get(), 0, SEEK_END);
      files[file.name] = Content::OfFile(std::move(file.content), size);
    }
    auto written = files.extract(std::filesystem::path(output_file_).lexically_normal());
    run.overflowed |= written ? written.mapped().size() > invocation_.limits.output_bytes
                              : needs_file() && run.report.disk_full;
    const int exit_code = run.report.exit_code;
    if (exit_code <= invocation_.highest_good_status) run.report.exit_code = 0;
    Outcome outcome = participant_.program.Explain(run, std::move(errors_), events_,
                                                   invocation_.limits, wall_limit_);
    if (outcome.exited()) outcome.exit_code = exit_code;
    outcome.files = std::move(files);
    for (const CollectedFile& file : run.report.files) {
      if (file.executable) outcome.executables.insert(file.name);
    }
    outcome.lost_files = run.report.disk_full;
    outcome.all_errors = all_errors_.Take();
    outcome.dropped_output_bytes = output_.dropped_bytes();
    outcome.sent = std::move(run.sent);
    // A program may open the file, and then write to standard output all the same.
    const bool used_file = written && written.mapped().size() > 0;
    outcome.output = used_file ? std::move(written.mapped()) : output_.Take();
    if (needs_file() && !written && !invocation_.output_file_is_optional && outcome.ended_well()) {
      outcome.verdict = v1::VERDICT_WRONG_ANSWER;
      outcome.message = "wrote no file named " + Quoted(invocation_.output_file);
    }
    return outcome;
  }

 private:
  bool needs_file() const { return !invocation_.output_file.empty(); }

  // Gives the descriptor of a sealed copy.
  absl::StatusOr<int> Hold(const InputFile& file) {
    JUIZ_ASSIGN_OR_RETURN(Fd sealed, file.content == nullptr ? MakeSealedFile("")
                                     : file.verbatim         ? SealAll(ContentReader(*file.content))
                                                             : SealAll(TextReader(*file.content)));
    return held_.emplace_back(std::move(sealed)).get();
  }

  const Participant& participant_;
  const Invocation& invocation_;
  std::vector<Fd> held_;
  // The file that is, or may be, the output. It is empty if there is none.
  std::string output_file_;
  absl::Duration wall_limit_;
  Capture output_;
  Capture all_errors_;
  Excerpt errors_;
  Excerpt events_;
  Tee both_{errors_, output_};
  Tee kept_errors_{errors_, all_errors_};
};

absl::StatusOr<std::vector<Outcome>> InvokeOnce(absl::Span<const Participant> participants,
                                                const GroupLinks& links,
                                                const Cancellation& cancellation) {
  std::list<StagedRun> staged;
  std::vector<GroupMember> members;
  for (const Participant& participant : participants) {
    JUIZ_ASSIGN_OR_RETURN(members.emplace_back(), staged.emplace_back(participant).MakeMember());
  }
  absl::StatusOr<std::vector<MemberReport>> reports = RunProcessGroup(
      participants[0].program.context().sandbox, std::move(members), links, cancellation);
  // No result of a damaged program counts. Checking afterwards also covers damage during the run.
  if (!absl::IsCancelled(reports.status())) {
    for (const Participant& participant : participants)
      JUIZ_RETURN_IF_ERROR(participant.program.entry().Check());
  }
  JUIZ_RETURN_IF_ERROR(reports.status());
  std::vector<Outcome> outcomes;
  outcomes.reserve(staged.size());
  for (StagedRun& run : staged) outcomes.push_back(run.TakeOutcome((*reports)[outcomes.size()]));
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const bool talks_to_jury = participants.size() > 1 && !participants[i].may_accept;
    if (talks_to_jury && outcomes[i].ending == v1::Run::ENDING_WALL_LIMIT && !(*reports)[i].flooded)
      outcomes[i].message += "; flush the output before waiting for a reply";
    if (!outcomes[i].ended_well()) JUIZ_RETURN_IF_ERROR(participants[i].program.CheckSupport());
    if (outcomes[i].verdict == v1::VERDICT_RUNTIME_ERROR)
      JUIZ_RETURN_IF_ERROR(participants[i].program.CheckRuntime(cancellation));
  }
  return outcomes;
}

}  // namespace

absl::StatusOr<Fd> SealAll(ByteSource&& source) {
  JUIZ_ASSIGN_OR_RETURN(Fd file, MakeMemoryFile());
  for (absl::string_view piece = source.Next(); !piece.empty(); piece = source.Next()) {
    JUIZ_RETURN_IF_ERROR(WriteAll(file.get(), piece));
  }
  JUIZ_RETURN_IF_ERROR(source.status());
  JUIZ_RETURN_IF_ERROR(Seal(file));
  return file;
}

absl::StatusOr<std::vector<Outcome>> InvokeGroup(absl::Span<const Participant> participants,
                                                 const GroupLinks& links,
                                                 const Cancellation& cancellation) {
  absl::StatusOr<std::vector<Outcome>> first = InvokeOnce(participants, links, cancellation);
  // The host may have been short of memory. A program that kills itself looks the same.
  const bool spoiled = first.ok() ? std::ranges::count(*first, SIGKILL, &Outcome::signal) > 0
                                  : absl::IsAborted(first.status());
  if (!spoiled) return first;
  return InvokeOnce(participants, links, cancellation);
}

Outcome Invoke(const Program& program, const Invocation& invocation,
               const Cancellation& cancellation) {
  absl::StatusOr<std::vector<Outcome>> outcomes =
      InvokeGroup({{program, invocation}}, {}, cancellation);
  return outcomes.ok() ? std::move(outcomes->front()) : JudgeError(outcomes.status());
}

}  // namespace juiz
