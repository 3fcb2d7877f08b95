// CMS's communication tasks.

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/judge/conventions.h"
#include "services/judge/executions.h"
#include "services/judge/solution_invocation.h"

namespace juiz {
namespace {

// A write to a pipe whose reader has gone then fails, and ends nobody.
Words WithoutSigpipe() { return {"/bin/sh", "-c", R"(trap '' PIPE; exec "$@")", "sh"}; }

// It opens the input first, as CMS does, since a manager opens its own ends in an order to match.
Words WithPipesAsStreams(const std::string& input, const std::string& output) {
  return {"/bin/sh", "-c", R"(trap '' PIPE; exec <"$0" >"$1"; shift; exec "$@")", input, output};
}

class CommunicationExecution final : public Execution {
 public:
  CommunicationExecution(const Problem& problem, LimitedProgram solution, LimitedProgram manager)
      : problem_(problem),
        kind_(std::get<CommunicationProblem>(problem.kind)),
        solution_(std::move(solution)),
        manager_(std::move(manager)),
        manager_call_{
            .limits = manager_.limits, .stdin_file = "input.txt", .launcher = WithoutSigpipe()} {
    for (int i = 0; i < kind_.processes; ++i) AddCopy(i);
  }

  v1::TestResult Run(const ReadyTest& test, Content& /*output*/) const override {
    Invocation manager_call = manager_call_;
    manager_call.input = InputFileOf(test);
    std::vector<Participant> participants = {
        {*manager_.program, manager_call, [](int exit_code) { return exit_code == 0; }}};
    for (const Invocation& call : calls_) participants.push_back({*solution_.program, call});
    const absl::StatusOr<std::vector<Outcome>> outcomes =
        InvokeGroup(participants, links_, test.cancellation);
    if (!outcomes.ok()) return JuryFailure(outcomes.status().message());
    const Outcome& manager = outcomes->front();
    const auto copies = absl::MakeSpan(*outcomes).subspan(1);

    // As in CMS, the manager's failure comes first, then the solution's, and last the score.
    const v1::TestResult ruling = ReadRuling(problem_, kind_.manager, "the manager", test, manager);
    v1::TestResult result = ResultOfCopies(test, copies);
    result.set_jury_message(ruling.jury_message());
    const bool was_stopped = manager.ending == v1::Run::ENDING_STOPPED &&
                             std::ranges::any_of(copies, &Outcome::cut_short);
    if (result.verdict() == v1::VERDICT_UNCHECKED ||
        (ruling.verdict() == v1::VERDICT_JUDGE_ERROR && !was_stopped)) {
      result.clear_message();
      result.MergeFrom(ruling);
    }
    return result;
  }

 private:
  void AddCopy(int number) {
    const std::string to_manager = absl::StrCat("u", number, "_to_m");
    const std::string from_manager = absl::StrCat("m_to_u", number);
    for (const std::string& name : {to_manager, from_manager}) {
      links_.fifos.push_back({name, 0, calls_.size() + 1});
      manager_call_.arguments.push_back(MountPoint(name));
    }
    Invocation& call = calls_.emplace_back(Invocation{.limits = solution_.limits});
    if (kind_.uses_standard_streams) {
      call.launcher = WithPipesAsStreams(MountPoint(from_manager), MountPoint(to_manager));
    } else {
      call.launcher = WithoutSigpipe();
      call.arguments = {MountPoint(from_manager), MountPoint(to_manager)};
    }
    if (kind_.processes > 1) call.arguments.push_back(absl::StrCat(number));
  }

  // The time limit is for all the copies together, and the memory limit for each.
  v1::TestResult ResultOfCopies(const ReadyTest& test, absl::Span<const Outcome> copies) const {
    // One copy's failure often leaves the others waiting, so that is the last to be blamed.
    const auto blame = [](const Outcome& copy) {
      return copy.ended_well() ? 0 : copy.ending == v1::Run::ENDING_WALL_LIMIT ? 1 : 2;
    };
    const auto* const blamed = std::ranges::max_element(copies, {}, blame);
    Outcome all = *blamed;
    if (!all.ended_well() && copies.size() > 1)
      all.message = absl::StrCat("process ", blamed - copies.begin(), ": ", all.message);

    all.cpu_time = absl::ZeroDuration();
    for (const Outcome& copy : copies) {
      // A runtime's allowance is for starting, which each copy does.
      const absl::Duration start = solution_.program->language().allowances.extra_time;
      all.cpu_time +=
          copy.cpu_time - (&copy == blamed ? absl::ZeroDuration() : std::min(start, copy.cpu_time));
      all.wall_time = std::max(all.wall_time, copy.wall_time);
      all.memory_bytes = std::max(all.memory_bytes, copy.memory_bytes);
    }
    const Limits allowed = solution_.program->Allowed(solution_.limits);
    if (all.ended_well() && all.cpu_time > allowed.time * allowed.overtime) {
      const Outcome late = CpuLimitExceeded(allowed, all.cpu_time);
      all.verdict = late.verdict;
      all.ending = late.ending;
      all.message = late.message + ", in all its processes together";
    }
    return ResultOf(test, all);
  }

  const Problem& problem_;
  const CommunicationProblem& kind_;
  const LimitedProgram solution_;
  const LimitedProgram manager_;
  Invocation manager_call_;
  // There is one for each copy of the solution.
  std::vector<Invocation> calls_;
  GroupLinks links_;
};

}  // namespace

std::unique_ptr<Execution> MakeCommunicationExecution(const Problem& problem,
                                                      LimitedProgram solution,
                                                      LimitedProgram manager) {
  return std::make_unique<CommunicationExecution>(problem, std::move(solution), std::move(manager));
}

}  // namespace juiz
