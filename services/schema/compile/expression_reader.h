// The parser behind Expression::Parse. Each part of the grammar has a source file of its own.

#ifndef JUIZ_SERVICES_SCHEMA_COMPILE_EXPRESSION_READER_H_
#define JUIZ_SERVICES_SCHEMA_COMPILE_EXPRESSION_READER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "services/base/status.h"
#include "services/schema/expression.h"

namespace juiz::schema {

// Precedence climbing. Each method returns the node of what it read.
class Expression::Reader {
 public:
  Reader(Expression& expression, Resolver resolve, FieldScope* scope)
      : expression_(expression), rest_(expression.text_), resolve_(resolve), scope_(scope) {}

  absl::Status ReadAll() {
    JUIZ_RETURN_IF_ERROR(Whole().status());
    SkipSpaces();
    return rest_.empty() ? absl::OkStatus() : Expected("an operator");
  }

 private:
  using enum Operator;

  static constexpr int kMaxTerms = 256;
  static constexpr int kComparison = 3;
  static constexpr int kUnary = 6;

  // A node, and what it gives.
  struct Term {
    enum class Type { kNumber, kLiteral, kLetter, kEnum, kWord, kSlice, kList, kMessage };

    int node;
    Type type = Type::kNumber;
    Field* field = nullptr;
    // It lies in the item at which a loop stands, with no index on the way.
    bool is_current = false;
  };
  using Type = Term::Type;

  // A loop whose body is being read.
  struct Loop {
    int number;
    int domain;
    // Its node is used only if the loop's name stands for a field of the item.
    Term item;
    bool names_field = false;
  };

  static absl::Status Wrong(const auto&... why) {
    return absl::InvalidArgumentError(absl::StrCat(why...));
  }

  // Operators, and the types of their operands: expression_reader.cc.

  // A number, which may be a conditional.
  absl::StatusOr<int> Whole();
  // The same, but what is no conditional may have any type.
  absl::StatusOr<Term> AnyWhole();
  absl::StatusOr<int> WholeThen(absl::string_view closer);
  absl::StatusOr<int> AsNumber(const absl::StatusOr<Term>& term) const;
  absl::StatusOr<Term> Binary(int lowest);
  // Turns two words, letters or enums into numbers that compare as they do.
  absl::Status MakeComparable(Term& left, Term& right);
  absl::StatusOr<Term> Operand();
  int Add(Node node, int begin);

  // Functions and loops: loop_reader.cc.

  absl::StatusOr<int> Call(absl::string_view function, int begin);
  // Reads "x in list, a, b in list, i in 1..n: body)".
  absl::StatusOr<int> Loops(Operator op, bool counts, int begin);
  // Reads "edges, from, to)".
  absl::StatusOr<int> Reaches(int begin);
  // Reads "word, 'pattern')".
  absl::StatusOr<int> Matches(int begin);
  // Makes the body of a kDistinct.
  absl::StatusOr<int> AsKey(const absl::StatusOr<Term>& term, int begin);
  // Lets the result of the loop be kept, if its turns depend on no outer loop and on one list.
  void MarkKept(int loop, int first_number);
  // Reads "list)", for a function of all its numbers.
  absl::StatusOr<int> OverList(Operator op, int begin);
  // Begins a loop over a list, a word or a range. A path through other lists begins one for each.
  absl::Status Domain(absl::string_view name);
  void PushItems(absl::string_view name, const Term& list);
  void Push(absl::string_view name, int domain, const Term& item);
  // Ends the loops after the first `outer`.
  int Close(Operator op, int body, size_t outer, int begin);
  Term ItemOf(const Loop& loop, int begin);
  const Loop* FindLoop(absl::string_view name) const;
  // Whether "x in" comes next. It takes nothing.
  bool StartsLoop();
  // Whether a path is all that comes before the next colon or bracket, or before the next loop.
  // It takes nothing.
  bool IsOnePath();

  // The names of fields, and the paths that lead into them: path_reader.cc.

  // Whether the path is a field, or leads from one through plain messages.
  bool IsOutsideLoops(int index) const;
  static Type TypeOfItem(const Field& field);
  // A member of a oneof is a list of one item or none.
  static Term OfField(int node, Field& field, bool is_current);
  // An item of a list, or a letter of a word.
  static Term Inside(const Term& whole, int node);
  // Reads "rows[i].cells". With `spreads`, a list on the way begins a loop, and needs no index.
  absl::StatusOr<Term> Path(bool spreads);
  // Reads "i]" or "i..j]".
  absl::StatusOr<Term> Subscript(const Term& whole, int begin);
  // Gives the value of a part that has one.
  Term Load(Term part, int begin);
  absl::StatusOr<Term> Named(int begin);
  absl::Status ReadNames(Reference& reference);
  // The field that the names lead to, or null.
  Field* FieldAt(const std::vector<std::string>& path) const;
  absl::StatusOr<Term> Register(const Reference& reference, int begin);
  // Whether the next path is more than a register can hold.
  // It takes nothing.
  bool LooksIntoLists();

  // Numbers, quoted text, names and signs: token_reader.cc.

  // A fraction is read as a double, as the values that it bounds are.
  absl::StatusOr<Term> Numeral();
  absl::StatusOr<Term> Literal(int begin);
  absl::string_view Name();
  // The b of "a, b in", or nothing.
  absl::string_view SecondName();
  void SkipSpaces();
  bool Take(absl::string_view text);
  bool TakeWord(absl::string_view word);
  // It passes over spaces first.
  int Column();
  absl::Status Expected(absl::string_view what) const;

  Expression& expression_;
  absl::string_view rest_;
  Resolver resolve_;
  FieldScope* const scope_;
  std::vector<Loop> loops_;
  int terms_ = 0;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_COMPILE_EXPRESSION_READER_H_
