#ifndef JUIZ_CLIENT_REPORT_HTML_REPORT_H_
#define JUIZ_CLIENT_REPORT_HTML_REPORT_H_

#include <string>
#include <vector>

#include "client/report/verification.h"

namespace juiz::client {

// One page that needs no other file and runs no script: for each problem, its submissions by
// groups, each with a plot of its times against the limit.
std::string RenderHtml(const std::string& title, const std::vector<Verification>& all);

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_REPORT_HTML_REPORT_H_
