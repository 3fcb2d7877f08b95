#ifndef JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_PYTHON2_H_
#define JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_PYTHON2_H_

#include "absl/strings/string_view.h"

namespace juiz {

// Whether a Python source can only be meant for Python 2: it has a print statement that Python 3
// cannot parse, and no "#!" line that names Python 3. Old packages have such files.
bool IsPython2(absl::string_view source);

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_FORMATS_ICPC_PYTHON2_H_
