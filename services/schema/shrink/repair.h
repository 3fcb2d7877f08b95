// Makes an edited input consistent again.

#ifndef JUIZ_SERVICES_SCHEMA_SHRINK_REPAIR_H_
#define JUIZ_SERVICES_SCHEMA_SHRINK_REPAIR_H_

#include "services/schema/outline.h"
#include "services/schema/value.h"

namespace juiz::schema {

// In the order of the text: cuts each list and word to the size that it may have, brings each
// number within its bounds, and moves a number that a comparison ties to others, such as a stated
// total. False if that cannot be enough. Only the parser can say that it was.
bool Repair(const Outline& outline, Value& input);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_SHRINK_REPAIR_H_
