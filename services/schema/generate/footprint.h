// Estimates of how much text an input will take, made while its counts are being chosen.

#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_FOOTPRINT_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_FOOTPRINT_H_

#include <cstdint>
#include <vector>

#include "services/schema/outline.h"

namespace juiz::schema {

// The outline must outlive it.
class Footprint {
 public:
  explicit Footprint(const Outline& outline);

  // The bytes of one item of a field, without its characters or the fields in it.
  int64_t OwnBytes(const Field& field) const { return own_bytes_[field.id]; }

  // The bytes still to come after `moment` in the current item of `scope`, if each size that is not
  // settled by then is small. Infinite if a count would break its upper bound.
  Number Rest(const Field* scope, int moment, const Cursor& cursor);

  // The bytes of an item of the field if every size is at its bound.
  Number Largest(const Field& field) const;

 private:
  void AddFixedText(const Record& record);
  Number Rest(const Record& record);
  Number ItemBytes(const Field& field);
  Number Size(const Extent& extent);
  Number GuessSize(const Extent& extent);
  Number Evaluate(const Expression& expression);

  const Outline& outline_;
  std::vector<int64_t> own_bytes_;
  int moment_ = 0;
  const Cursor* cursor_ = nullptr;
  std::vector<Number> guesses_;  // Registers.
  // Sizes that follow from several earlier ones would take exponential time, so each call of Rest()
  // guesses each size only once. These are by register.
  struct Guess {
    int64_t call = 0;
    Number size = 0;
  };
  std::vector<Guess> sizes_;
  int64_t calls_ = 0;
};

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_FOOTPRINT_H_
