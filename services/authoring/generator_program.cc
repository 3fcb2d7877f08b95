#include "services/authoring/generator_program.h"

#include "services/base/status.h"
#include "services/base/text.h"

namespace juiz {
namespace {

constexpr size_t kGeneratorLogShown = 2000;

}  // namespace

absl::StatusOr<GeneratorProgram> GeneratorProgram::Open(const v1::Source& source, JuryRuns& runs,
                                                        Priority priority) {
  JUIZ_ASSIGN_OR_RETURN(const Code code, CodeCompiler::Admit(source));
  if (code.files.empty()) return absl::InvalidArgumentError("the generator has no file");
  GeneratorProgram generator;
  generator.role_ = "the generator " + Printable(code.files[0].name);
  generator.limits_ = runs.judge().jury_limits();
  const auto compile = [&](int64_t, const Cancellation& cancellation) {
    const absl::StatusOr<CodeCompiler::Build> build = runs.judge().compiler().Compile(
        code, generator.limits_, cancellation, {.is_jury_code = true});
    // The reason is dropped, because its hint would be about the solution's language.
    if (!build.ok()) {
      return absl::Status(build.status().code(),
                          absl::StrCat(generator.role_, ": ", build.status().message()));
    }
    generator.program_ = build->program;
    if (build->program != nullptr) return absl::OkStatus();
    return absl::FailedPreconditionError(
        absl::StrCat(generator.role_, " does not compile:\n",
                     PrintableLines(build->result.log().substr(0, kGeneratorLogShown))));
  };
  JUIZ_RETURN_IF_ERROR(runs.EachInSlot(1, priority, compile));
  return generator;
}

Outcome GeneratorProgram::Make(uint64_t seed, int size, const Cancellation& cancellation) const {
  Outcome made =
      Invoke(*program_, {.limits = limits_, .arguments = {absl::StrCat(seed), absl::StrCat(size)}},
             cancellation);
  BlameJudge(role_, made);
  return made;
}

}  // namespace juiz
