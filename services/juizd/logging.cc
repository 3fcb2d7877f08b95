#include "services/juizd/logging.h"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "absl/strings/match.h"
#include "services/queue/events.h"

namespace juiz {
namespace {

// An event has its own fields. Any other entry is one message.
class Fields final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& entry, const std::tm&,
              spdlog::memory_buf_t& line) override {
    const absl::string_view text(entry.payload.data(), entry.payload.size());
    const std::string fields =
        absl::StartsWith(text, kEventPrefix) ? std::string(text) : "msg=" + LogValue(text);
    line.append(fields.data(), fields.data() + fields.size());
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<Fields>();
  }
};

}  // namespace

void StartLogging() {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<Fields>('*').set_pattern("time=%Y-%m-%dT%T.%eZ level=%l %*");
  spdlog::set_default_logger(spdlog::stderr_logger_mt("juizd"));
  spdlog::set_formatter(std::move(formatter));
}

}  // namespace juiz
