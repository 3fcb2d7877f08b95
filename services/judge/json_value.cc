#include "services/judge/json_value.h"

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "services/judge/compare.h"
#include "services/judge/decimal.h"

namespace juiz {
namespace {

constexpr int kMaxJsonDepth = 1000;

bool IsString(absl::string_view token) { return absl::StartsWith(token, "\""); }

class JsonTokens {
 public:
  explicit JsonTokens(absl::string_view text) : rest_(text) {}

  // A mark, a string with its quotes, or a word. It is empty at the end.
  absl::string_view Next() {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    size_t size = 1;
    if (IsString(rest_)) {
      while (size < rest_.size() && rest_[size] != '"') size += rest_[size] == '\\' ? 2 : 1;
      if (++size > rest_.size()) return rest_ = "?";
    } else {
      size = std::max<size_t>(rest_.find_first_of("[]{},:\" \t\r\n"), 1);
    }
    const absl::string_view token = rest_.substr(0, size);
    rest_.remove_prefix(token.size());
    return token;
  }

  // Takes the next token if it is this mark.
  bool Take(absl::string_view mark) {
    rest_ = absl::StripLeadingAsciiWhitespace(rest_);
    return absl::ConsumePrefix(&rest_, mark);
  }

  // False if what comes is not a value.
  bool SkipValue(int depth = 0) {
    const absl::string_view token = Next();
    if (token != "[" && token != "{") return IsScalar(token);
    const char* end = token == "[" ? "]" : "}";
    if (Take(end)) return true;
    do {
      if (token == "{" && !(IsString(Next()) && Take(":"))) return false;
      if (depth == kMaxJsonDepth || !SkipValue(depth + 1)) return false;
    } while (Take(","));
    return Take(end);
  }

  static bool IsNumber(absl::string_view token) {
    LongDecimal number;
    number.Append(token);
    return number.is_number();
  }

 private:
  static bool IsScalar(absl::string_view token) {
    return IsString(token) || token == "true" || token == "false" || token == "null" ||
           token == "NaN" || token == "Infinity" || token == "-Infinity" || IsNumber(token);
  }

  absl::string_view rest_;
};

// A string that no library can read, such as half of a surrogate pair, stands for itself.
std::string Unquoted(absl::string_view token) {
  const auto value = nlohmann::json::parse(token, nullptr, /*allow_exceptions=*/false);
  return value.is_string() ? value.get<std::string>() : std::string(token);
}

bool IsSameNumber(const Comparison& rules, absl::string_view expected, absl::string_view actual) {
  if (rules.absolute_tolerance || rules.relative_tolerance) {
    Comparison as_tokens = rules;
    as_tokens.kind = Comparison::Kind::kTokens;
    const auto mismatch =
        Compare(as_tokens, Content(std::string(expected)), Content(std::string(actual)));
    if (mismatch.ok() && !mismatch->has_value()) return true;
  }
  const std::optional<double> value = ReadDecimal(expected);
  if (!value || value != ReadDecimal(actual)) return false;
  // An integer must be that very double, and not only round to it.
  return *value == 0 || std::ranges::all_of(std::array{expected, actual}, [&](auto token) {
    return token.find_first_of(".eE") != token.npos || token == absl::StrFormat("%.0f", *value);
  });
}

bool IsSameValue(const Comparison& rules, JsonTokens& expected, JsonTokens& actual);

bool IsSameObject(const Comparison& rules, JsonTokens& expected, JsonTokens& actual) {
  std::map<std::string, JsonTokens> members;
  for (; !expected.Take("}"); expected.Take(",")) {
    const std::string key = Unquoted(expected.Next());
    expected.Take(":");
    members.insert_or_assign(key, expected);
    expected.SkipValue();
  }
  for (; !actual.Take("}"); actual.Take(",")) {
    auto member = members.extract(Unquoted(actual.Next()));
    if (!member || !actual.Take(":") || !IsSameValue(rules, member.mapped(), actual)) return false;
  }
  return members.empty();
}

bool IsSameValue(const Comparison& rules, JsonTokens& expected, JsonTokens& actual) {
  const absl::string_view x = expected.Next();
  const absl::string_view y = actual.Next();
  if (x == "{" && y == "{") return IsSameObject(rules, expected, actual);
  if (x == "[" && y == "[") {
    for (; !expected.Take("]"); expected.Take(","), actual.Take(",")) {
      if (!IsSameValue(rules, expected, actual)) return false;
    }
    return actual.Take("]");
  }
  if (x == y) return true;
  if (IsString(x) && IsString(y)) {
    return rules.ignore_case ? absl::EqualsIgnoreCase(Unquoted(x), Unquoted(y))
                             : Unquoted(x) == Unquoted(y);
  }
  return JsonTokens::IsNumber(x) && JsonTokens::IsNumber(y) && IsSameNumber(rules, x, y);
}

}  // namespace

bool IsJson(absl::string_view text) {
  JsonTokens tokens(text);
  return tokens.SkipValue() && tokens.Next().empty();
}

bool IsSameJson(const Comparison& rules, absl::string_view expected, absl::string_view actual) {
  JsonTokens in_expected(expected);
  JsonTokens in_actual(actual);
  return IsSameValue(rules, in_expected, in_actual);
}

}  // namespace juiz
