#ifndef JUIZ_SERVICES_SCHEMA_GENERATE_MENDER_H_
#define JUIZ_SERVICES_SCHEMA_GENERATE_MENDER_H_

#include "services/schema/generate/random.h"
#include "services/schema/outline.h"

namespace juiz::schema {

// Meets the conditions of a finished message that look into lists, by drawing again the numbers
// and letters that break them. It changes no size. Gives whether all the conditions then hold.
bool Mend(const Record& record, const Outline& outline, Cursor& cursor, Random& random);

}  // namespace juiz::schema

#endif  // JUIZ_SERVICES_SCHEMA_GENERATE_MENDER_H_
