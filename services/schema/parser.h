#ifndef JUIZ_SERVICES_SCHEMA_PARSER_H_
#define JUIZ_SERVICES_SCHEMA_PARSER_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "services/base/stream.h"
#include "services/schema/list_rules.h"
#include "services/schema/plan.h"
#include "services/schema/scanner.h"

namespace juiz::schema {

// "line 3: roads[1].length is 101, at most 100".
std::string ToString(const Violation& violation);

// Whether the `produce_only` rules count. They bind the inputs that Juiz and plugins make.
enum class Strictness { kAccepted, kProduced };

// Is told what a parser has read, once that has passed its bounds.
class Observer {
 public:
  virtual ~Observer() = default;
  // A number, or the index of an enum's word.
  virtual void OnValue(const Field& field, Number value, const Cursor& cursor) = 0;
  // `extent` is the field's count or its length.
  virtual void OnSize(const Field& field, const Extent& extent, int64_t size,
                      const Cursor& cursor) = 0;
  virtual void OnChoice(const Field& member) = 0;
  virtual void OnRecord(const Record& record, const Cursor& cursor) = 0;
};

// Turns text into a serialized message, checking every rule of the plan on the way. One parser
// serves many inputs, from one thread. The plan must outlive it.
class Parser {
 public:
  explicit Parser(const Plan& plan, Strictness strictness = Strictness::kAccepted)
      : plan_(plan), strictness_(strictness), cursor_(plan) {}

  // Appends the message to `wire`, or gives the first violation and leaves `wire` as it was. A
  // source that fails seems to have ended, so check its status before trusting either outcome.
  std::optional<Violation> Parse(ByteSource& text, std::string& wire);

  // The line on which the field at `path`, such as "roads[1]", begins in a valid text.
  std::optional<int64_t> Locate(ByteSource& text, absl::string_view path);

  void set_observer(Observer* observer) { observer_ = observer; }

 private:
  // Each returns false after setting `violation_`.
  // `message` is null unless the message is kept.
  bool ReadRecord(const Record& record, Value* message);
  bool ReadLine(const Record& record, const Line& line);
  bool ReadItem(const Item& item, const Field*& last);
  bool ReadLiteral(const Item& item);
  bool ReadIndex(const Item& item);
  bool ReadExtent(const Item& item);
  bool ReadChoice(const Item& item, const Field*& chosen);
  // `separator` is what stands between the items, or 0 if that is more than white space.
  template <typename ReadOne>
  bool ReadList(const Field& list, char separator, ReadOne read_one);
  // Whether a list that has no count goes on.
  bool HasItem(const Field& list, bool& closed);
  bool ReadValue(const Field& field, char stop);
  // These leave a number or an enum in `bits_`, as a Value has it.
  bool ReadInteger(const Field& field, absl::string_view token);
  bool ReadDecimal(const Field& field, absl::string_view token);
  bool ReadWord(const Field& field, absl::string_view token);
  bool ReadEnum(const Field& field, absl::string_view token);
  // Puts the value that was just read in `kept`, and holds it to its `among` rule.
  bool Keep(const Field& field, absl::string_view token, Value& kept);

  // Reads as many of the next `limit` items as raise no question, and returns how many.
  int64_t ReadPlainIntegers(const Field& list, char separator, int64_t limit);

  using Subject = absl::FunctionRef<std::string()>;
  bool CheckBounds(const Bounds& bounds, Number value, Subject subject);
  bool Check(const Expression& requirement, const Record& record);
  bool Missing(absl::string_view what);
  bool Fail(std::string message);
  bool Pass(std::optional<Violation> violation);

  const Plan& plan_;
  Strictness strictness_;
  Observer* observer_ = nullptr;
  Cursor cursor_;
  Scanner scanner_;
  std::string* wire_ = nullptr;
  size_t wire_limit_ = 0;
  int64_t empty_items_ = 0;
  int64_t bits_ = 0;
  int64_t kept_values_ = 0;
  // The messages, lines, fields and requirements that have been gone through.
  int64_t steps_ = 0;
  std::optional<Violation> violation_;
  absl::string_view sought_;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_PARSER_H_
