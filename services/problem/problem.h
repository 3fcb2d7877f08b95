// The one model of a problem, whichever package format it was read from.

#ifndef JUIZ_SERVICES_PROBLEM_PROBLEM_H_
#define JUIZ_SERVICES_PROBLEM_PROBLEM_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "services/blob/content.h"
#include "services/problem/limits.h"

namespace juiz {

// An input that the problem's plugin makes when it is needed.
struct Recipe {
  std::string generator;
  uint64_t seed = 0;
};

struct Test {
  std::string name;
  std::string group;
  Content input;  // Empty if there is a recipe.
  std::optional<Content> answer;
  std::optional<Recipe> recipe;
  // If not empty, why the test cannot be used.
  std::string fault;
};

// A group earns its points when all its tests are accepted.
struct Scoring {
  // A group that is not listed is worth nothing. With none listed, all share 100 points evenly.
  std::map<std::string, double> points;
  // No group earns anything unless all do.
  bool all_or_nothing = false;
};

struct PluginReference {
  std::filesystem::path library;
  std::string service;
};

struct Problem {
  std::string id;
  std::string title;
  std::string statement;
  Limits limits;
  Scoring scoring;
  std::vector<Test> tests;
  PluginReference plugin;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_PROBLEM_PROBLEM_H_
