#ifndef JUIZ_SERVICES_SCHEMA_CIRCUMSTANCES_H_
#define JUIZ_SERVICES_SCHEMA_CIRCUMSTANCES_H_

#include <string>

#include "services/schema/plan.h"

namespace juiz::schema {

// The values that show why a condition does not hold where the cursor stands, after a colon.
std::string Circumstances(const Expression& condition, Cursor& cursor);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_CIRCUMSTANCES_H_
