#include "services/authoring/export/export.h"

#include "services/authoring/export/executables.h"
#include "services/authoring/export/solutions.h"
#include "services/authoring/export/writing.h"
#include "services/authoring/package_pieces.h"
#include "services/base/status.h"
#include "services/base/text.h"
#include "services/blob/text_reader.h"
#include "services/judge/problem_inputs.h"

namespace juiz {
namespace {

using Request = v1::ExportProblemRequest;
using Send = absl::FunctionRef<absl::Status(const v1::ExportProblemResponse&)>;

struct Format {
  Request::Format id;
  const char* name;
  absl::Status (*write)(exporting::Writing&);
};

constexpr Format kFormats[] = {
    {Request::FORMAT_ICPC, "ICPC", exporting::WriteIcpc},
    {Request::FORMAT_ICPC_2025_09, "ICPC 2025-09", exporting::WriteIcpc2025},
    {Request::FORMAT_BOCA, "BOCA", exporting::WriteBoca},
    {Request::FORMAT_CMS, "CMS", exporting::WriteCms}};

// Gives each test the input and the answer with which it is judged, which a plugin may have to
// make.
absl::Status CompleteTests(const LoadedProblem& loaded, JuryRuns& runs, std::vector<Test>& tests) {
  PipelineSpec spec{.subject = PipelineSpec::Answers(), .limits = loaded.problem.limits};
  if (loaded.plugin != nullptr) spec.answering_solver = kReferenceSolver;
  const auto inputs = MakeProblemInputs(loaded, spec, runs.judge().spool_folder());
  std::vector<Test*> unready;
  for (Test& test : tests) {
    if (!inputs->IsReady(test)) unready.push_back(&test);
  }
  if (unready.empty()) return absl::OkStatus();
  runs.Report("making tests", 0, unready.size());
  const auto complete = [&](int64_t index, const Cancellation& cancellation) {
    Test& test = *unready[index];
    InputSource::Prepared prepared = inputs->Prepare(test, cancellation);
    if (!prepared.outcome.ended_well()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the test ", Printable(test.name), " could not be made: ", prepared.outcome.message));
    }
    if (prepared.input) test.input = *std::move(prepared.input);
    if (prepared.answer) test.answer = std::move(prepared.answer);
    return absl::OkStatus();
  };
  return runs.EachInSlot(std::ssize(unready), Priority::kLive, complete);
}

absl::Status SendFile(const std::string& path, const exporting::File& file, Send send) {
  ContentReader bytes(file.content);
  TextReader text(file.content);
  ByteSource& source = file.is_text ? static_cast<ByteSource&>(text) : bytes;
  return SendPieces<v1::ExportProblemResponse>(path, file.executable, source, send);
}

}  // namespace

absl::Status Export(const LoadedProblem& loaded, const Package& files, Request::Format format,
                    JuryRuns& runs, Send send) {
  const Format* chosen = std::ranges::find(kFormats, format, &Format::id);
  if (chosen == std::end(kFormats)) {
    return absl::InvalidArgumentError("the format must be ICPC, ICPC_2025_09, BOCA or CMS");
  }
  exporting::Writing writing{.problem = loaded.problem,
                             .schema = loaded.schema.get(),
                             .languages = runs.judge().languages(),
                             .format = chosen->name};
  JUIZ_RETURN_IF_ERROR(CompleteTests(loaded, runs, writing.problem.tests));
  JUIZ_RETURN_IF_ERROR(exporting::CheckTests(writing));
  JUIZ_ASSIGN_OR_RETURN(writing.materials, exporting::FindMaterials(files, loaded.problem));
  JUIZ_RETURN_IF_ERROR(chosen->write(writing));
  JUIZ_RETURN_IF_ERROR(exporting::BuildExecutables(writing, runs));
  if (format == Request::FORMAT_ICPC) JUIZ_RETURN_IF_ERROR(exporting::SortSolutions(writing, runs));
  exporting::AddSchema(writing);
  exporting::NoteCommonLosses(writing);

  for (const std::string& notice : writing.notices) {
    v1::ExportProblemResponse response;
    response.set_notice(Printable(notice));
    JUIZ_RETURN_IF_ERROR(send(response));
  }
  for (const auto& [path, file] : writing.files) JUIZ_RETURN_IF_ERROR(SendFile(path, file, send));
  return absl::OkStatus();
}

}  // namespace juiz
