// SHA-256 digests, as 64 lower-case hexadecimal digits.

#ifndef JUIZ_SERVICES_BASE_DIGEST_H_
#define JUIZ_SERVICES_BASE_DIGEST_H_

#include <memory>
#include <string>

#include "absl/strings/string_view.h"

struct evp_md_ctx_st;

namespace juiz {

class Digester {
 public:
  Digester();

  void Add(absl::string_view bytes);

  // Ends the digest; nothing may be added afterwards.
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string Digest(absl::string_view bytes);

}  // namespace juiz

#endif  // JUIZ_SERVICES_BASE_DIGEST_H_
