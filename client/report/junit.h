#ifndef JUIZ_CLIENT_REPORT_JUNIT_H_
#define JUIZ_CLIENT_REPORT_JUNIT_H_

#include <map>
#include <pugixml.hpp>
#include <string>

#include "absl/status/status.h"
#include "juiz/v1/judge.pb.h"

namespace juiz::client {

// An evaluation as JUnit XML: a suite for each group, and a case for each test and for compiling.
class JunitReport {
 public:
  JunitReport() : root_(document_.append_child("testsuites")) {}

  void Take(const v1::EvaluateResponse& response);
  absl::Status Save(const std::string& path) const;

 private:
  pugi::xml_node Suite(const std::string& group);
  void AddCase(const v1::TestResult& result, const std::string& details);

  pugi::xml_document document_;
  pugi::xml_node root_;
  std::string problem_;
  std::map<std::string, pugi::xml_node> suites_;
};

}  // namespace juiz::client

#endif  // JUIZ_CLIENT_REPORT_JUNIT_H_
