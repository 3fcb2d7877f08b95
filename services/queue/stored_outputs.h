// Moving a submission's outputs into the store, and out of it.

#ifndef JUIZ_SERVICES_QUEUE_STORED_OUTPUTS_H_
#define JUIZ_SERVICES_QUEUE_STORED_OUTPUTS_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "services/judge/output_files.h"
#include "services/store/database.h"

namespace juiz {

// Writes them as the upload of the submission with this id, in transactions that are short enough
// to hold up nobody else.
absl::Status UploadOutputs(Database& database, const std::string& id, const OutputFiles& outputs);

// A submission's outputs, for a slot to read.
class StoredOutputs {
 public:
  // `database` must outlive it.
  StoredOutputs(Database& database, std::string id, std::string digest);
  StoredOutputs(const StoredOutputs&) = delete;
  StoredOutputs& operator=(const StoredOutputs&) = delete;
  ~StoredOutputs();

  // It gives DATA_LOSS unless what it reads has the digest, and CANCELLED once this is destroyed.
  OutputSource source() const;

 private:
  struct Reader;

  const std::shared_ptr<Reader> reader_;
};

}  // namespace juiz

#endif  // JUIZ_SERVICES_QUEUE_STORED_OUTPUTS_H_
