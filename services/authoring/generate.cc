#include "services/authoring/generate.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "services/authoring/input_maker.h"
#include "services/base/api_limits.h"
#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

// The size of a single input when none is given. It is small enough to read.
constexpr int kLoneSize = 20;
constexpr int kMaxTries = 400;
constexpr int kMaxUnmade = 10;
// Past this many tries, each is smaller than the one before, since small inputs break fewer rules.
constexpr int kTriesAtFullSize = 40;

struct GeneratedTest {
  Finding finding;
  v1::Origin origin;
  v1::PassedOver passed_over;
};

int SizeOf(const v1::Inputs& inputs, int64_t index, int64_t count) {
  if (inputs.has_size()) return static_cast<int>(inputs.size());
  const int largest =
      inputs.has_max_size() ? static_cast<int>(inputs.max_size()) : schema::kMaxSize;
  if (count == 1) return std::min(largest, kLoneSize);
  return static_cast<int>(index * largest / (count - 1));
}

GeneratedTest MakeValid(InputMaker& maker, const Examiner& examiner, uint64_t seed, int size,
                        const Cancellation& cancellation) {
  GeneratedTest made;
  int unmade = 0;
  for (int tries = 0; tries < kMaxTries && unmade < kMaxUnmade && !cancellation.cancelled();
       ++tries) {
    if (tries >= kTriesAtFullSize && size > 0) --size;
    made.origin.set_seed(tries == 0 ? seed : SeedOf(~seed, tries));
    made.origin.set_size(size);
    made.finding = examiner.Admit(maker.Make(made.origin.seed(), size, cancellation),
                                  schema::Strictness::kProduced, cancellation);
    if (made.finding.verdict() != v1::VERDICT_INVALID_INPUT) break;
    PassOver(made.finding, made.passed_over);
    unmade += !made.finding.was_made;
  }
  return made;
}

std::string Reason(const v1::TestResult& result) {
  const absl::string_view detail = absl::StripAsciiWhitespace(result.jury_message());
  return absl::StrCat(result.message(), detail.empty() ? "" : ": ", PrintableLines(detail));
}

}  // namespace

void PassOver(const Finding& invalid, v1::PassedOver& passed_over) {
  if (passed_over.count() == 0) passed_over.set_reason(Reason(invalid.result));
  passed_over.set_count(passed_over.count() + 1);
}

absl::Status NothingIsValid(const v1::PassedOver& passed_over) {
  return absl::FailedPreconditionError(
      absl::StrCat("no valid input came of ", passed_over.count(),
                   " tries: the schema must state more of the rules, or the generator must obey "
                   "them. The first failed thus: ",
                   passed_over.reason()));
}

absl::Status SendTexts(const Finding& finding, v1::TestText& rest,
                       absl::FunctionRef<absl::Status(v1::TestText&)> send) {
  using Field = std::string* (v1::TestText::*)();
  const std::pair<const Content*, Field> texts[] = {
      {&finding.input, &v1::TestText::mutable_input},
      {&finding.answer, &v1::TestText::mutable_answer},
      {&finding.output, &v1::TestText::mutable_output}};
  for (const auto& [content, field] : texts) {
    ContentReader reader(*content);
    for (absl::string_view bytes = reader.Next(); !bytes.empty();) {
      if (std::cmp_greater_equal(rest.ByteSizeLong(), kChunkBytes)) {
        JUIZ_RETURN_IF_ERROR(send(rest));
        rest.Clear();
      }
      const absl::string_view piece = bytes.substr(0, kChunkBytes);
      (rest.*field)()->append(piece.data(), piece.size());
      bytes.remove_prefix(piece.size());
      if (bytes.empty()) bytes = reader.Next();
    }
    JUIZ_RETURN_IF_ERROR(reader.status());
  }
  return absl::OkStatus();
}

absl::Status Generate(JuryRuns& runs, const LoadedProblem& loaded,
                      const v1::GenerateRequest& request,
                      absl::FunctionRef<absl::Status(v1::GenerateResponse&)> send) {
  const int64_t count = std::max(request.count(), 1U);
  if (count > kMaxTests) {
    return absl::ResourceExhaustedError(absl::StrCat("more than ", kMaxTests, " tests"));
  }
  std::optional<GeneratorProgram> program;
  if (request.has_generator()) {
    JUIZ_ASSIGN_OR_RETURN(program,
                          GeneratorProgram::Open(request.generator(), runs, Priority::kLive));
  } else {
    JUIZ_RETURN_IF_ERROR(CheckHasSchema(loaded));
  }
  const Judge& judge = runs.judge();
  v1::Matchup matchup;
  if (request.has_reference()) *matchup.mutable_reference() = request.reference();
  const auto last = request.answers() ? Examiner::Steps::kAnswer : Examiner::Steps::kAdmit;
  JUIZ_ASSIGN_OR_RETURN(const auto examiner,
                        Examiner::Open(loaded, matchup, last, runs, Priority::kLive));
  const v1::Inputs& inputs = request.inputs();
  JUIZ_ASSIGN_OR_RETURN(const auto maker,
                        InputMaker::Open(loaded, inputs, judge.spool_folder(), std::move(program)));

  const int64_t window = 2 * int64_t{judge.slots()};

  v1::PassedOver passed_over;
  const auto allowed = [&](int64_t taken) { return std::min(count, taken + window); };
  const auto run = [&](int64_t job, const Cancellation& stop) {
    GeneratedTest made =
        MakeValid(*maker, *examiner, SeedOf(inputs.seed(), job), SizeOf(inputs, job, count), stop);
    if (request.answers()) examiner->Answer(made.finding, stop);
    return made;
  };
  const auto take = [&](int64_t job, const GeneratedTest& made) -> absl::Status {
    if (made.finding.verdict() == v1::VERDICT_INVALID_INPUT)
      return NothingIsValid(made.passed_over);
    if (made.finding.verdict() != v1::VERDICT_ACCEPTED) {
      return absl::FailedPreconditionError(absl::StrCat("on seed ", made.origin.seed(), ", size ",
                                                        made.origin.size(), ": ",
                                                        Reason(made.finding.result)));
    }
    if (passed_over.count() == 0) passed_over.set_reason(made.passed_over.reason());
    passed_over.set_count(passed_over.count() + made.passed_over.count());

    v1::GenerateResponse response;
    JUIZ_RETURN_IF_ERROR(SendTexts(made.finding, *response.mutable_text(),
                                   [&](v1::TestText&) { return send(response); }));
    *response.mutable_origin() = made.origin;
    if (job == count - 1) {
      *response.mutable_passed_over() = passed_over;
      response.set_capped(maker->was_capped());
    }
    return send(response);
  };
  const auto failed = [](const GeneratedTest& made) {
    return made.finding.verdict() != v1::VERDICT_ACCEPTED;
  };
  return runs.InSlots<GeneratedTest>({allowed, run, failed, take});
}

}  // namespace juiz
