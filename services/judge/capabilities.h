#ifndef JUIZ_SERVICES_JUDGE_CAPABILITIES_H_
#define JUIZ_SERVICES_JUDGE_CAPABILITIES_H_

#include "juiz/v1/judge.pb.h"
#include "services/judge/code_compiler.h"

namespace juiz {

// Reports on this host's sandbox, and leaves the languages out. It runs nothing.
v1::GetCapabilitiesResponse SurveyHost(const CodeCompiler& compiler);

// These two need a slot, and a compiler that has toolchains. They are those of Toolchains.
v1::Language SurveyLanguage(const CodeCompiler& compiler, const Language& surveyed, bool tests);
std::string FindVersion(const CodeCompiler& compiler, const Language& language);

}  // namespace juiz

#endif  // JUIZ_SERVICES_JUDGE_CAPABILITIES_H_
