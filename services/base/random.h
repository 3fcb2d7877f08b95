// Values that nobody can guess, from the system's generator.

#ifndef JUIZ_SERVICES_BASE_RANDOM_H_
#define JUIZ_SERVICES_BASE_RANDOM_H_

#include <cstddef>
#include <string>

namespace juiz {

// Twice `bytes` lower-case hexadecimal digits.
std::string RandomHex(size_t bytes);

// Of version 4, in lower case.
std::string RandomUuid();

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_RANDOM_H_
