#ifndef JUIZ_TESTS_STORE_BACKGROUND_H_
#define JUIZ_TESTS_STORE_BACKGROUND_H_

#include <fcntl.h>

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "services/base/child.h"
#include "services/base/fd.h"
#include "tests/support/outer_cap.h"
#include "tests/support/support.h"

namespace juiz {

// A program that runs beside the test, under an outer cap, and is killed with this object.
class Background {
 public:
  // Its standard input stays open after `input`.
  explicit Background(const std::vector<std::string>& argv, const std::string& input = "") {
    const Fd log = Must(Open(folder_.path() / "log", O_WRONLY | O_CREAT | O_APPEND));
    process_ = Must(
        Child::Spawn({.argv = argv, .descriptors = {input_.read.get(), log.get(), log.get()}}));
    cap_.emplace(process_->pid());
    Must(WriteAll(input_.write.get(), input));
  }

  Child& process() { return *process_; }
  std::string Output() const { return Must(ReadFile(folder_.path() / "log")); }
  bool Prints(const std::string& text) const {
    return Eventually([&] { return absl::StrContains(Output(), text); });
  }

 private:
  const TempDir folder_ = Must(TempDir::Create());
  const Pipe input_ = Must(MakePipe());
  std::optional<Child> process_;
  std::optional<OuterCap> cap_;
};

}  // namespace juiz

#endif  // JUIZ_TESTS_STORE_BACKGROUND_H_
