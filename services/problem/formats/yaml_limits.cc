#include "services/problem/formats/yaml_limits.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "absl/strings/match.h"
#include "services/base/units.h"
#include "services/problem/read_budget.h"

namespace juiz {
namespace {

constexpr int kMaxYamlPunctuation = 500'000;
constexpr int kMaxYamlValues = 250'000;
constexpr int kMaxYamlDepth = 200;
constexpr size_t kMaxYamlTextBytes = 16 * kMiB;

// A YamlMeter follows the parser's events, and builds nothing. An alias of a list or a map counts
// as one value: it shares its nodes, and no reader walks them to any depth.
class YamlMeter final : public YAML::EventHandler {
 public:
  // At a token that can start no value, such as a comma outside brackets, yaml-cpp reports an empty
  // document and does not move on.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (mark.pos == document_start_) {
      throw YAML::ParserException(
          mark, "a stray comma or other mark at column " + std::to_string(mark.column + 1));
    }
    document_start_ = mark.pos;
    anchored_bytes_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t) override { Count(mark, 0); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Count(mark, anchored_bytes_[anchor]);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (anchor != YAML::NullAnchor) anchored_bytes_[anchor] = value.size();
    Count(mark, tag.size() + value.size());
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {
    Enter(mark, tag);
  }
  void OnSequenceEnd() override { --depth_; }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t,
                  YAML::EmitterStyle::value) override {
    Enter(mark, tag);
  }
  void OnMapEnd() override { --depth_; }

 private:
  void Enter(const YAML::Mark& mark, const std::string& tag) {
    if (++depth_ > kMaxYamlDepth) throw YAML::Exception(mark, "it nests over 200 deep");
    Count(mark, tag.size());
  }

  void Count(const YAML::Mark& mark, size_t bytes) {
    CheckReadBudget();
    if (++values_ > kMaxYamlValues) {
      throw YAML::Exception(mark, "it has over 250,000 keys and values");
    }
    bytes_ += bytes;
    if (bytes_ > kMaxYamlTextBytes) {
      throw YAML::Exception(mark, "its aliases and tags stand for over 16 MiB of text");
    }
  }

  int document_start_ = -1;
  int depth_ = 0;
  int values_ = 0;
  size_t bytes_ = 0;
  std::map<YAML::anchor_t, size_t> anchored_bytes_;
};

}  // namespace

void CheckYamlLimits(const std::string& text) {
  // The scanner holds all the tokens between two brackets before it reports any of them.
  const auto starts_token = [](char c) { return absl::StrContains("[]{},:?&*!'\"", c); };
  if (std::ranges::count_if(text, starts_token) > kMaxYamlPunctuation) {
    throw YAML::Exception(YAML::Mark::null_mark(), "it has over 500,000 punctuation marks");
  }
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  YamlMeter meter;
  while (parser.HandleNextDocument(meter)) {
  }
}

}  // namespace juiz
