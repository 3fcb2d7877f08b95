#include "services/base/random.h"

#include <openssl/rand.h>

#include <cstdlib>

#include "absl/strings/escaping.h"

namespace juiz {

std::string RandomHex(size_t bytes) {
  std::string random(bytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(random.data()), static_cast<int>(bytes)) != 1)
    std::abort();
  return absl::BytesToHexString(random);
}

std::string RandomUuid() {
  std::string uuid = RandomHex(18);
  const char variant = "89ab"[std::stoi(uuid.substr(19, 1), nullptr, 16) % 4];
  uuid[8] = uuid[13] = uuid[18] = uuid[23] = '-';
  uuid[14] = '4';
  uuid[19] = variant;
  return uuid;
}

}  // namespace juiz
