#ifndef JUIZ_SERVICES_WORKERS_DOMJUDGE_JOURNAL_H_
#define JUIZ_SERVICES_WORKERS_DOMJUDGE_JOURNAL_H_

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "services/base/fd.h"
#include "services/workers/domjudge/client.h"

namespace juiz::domjudge {

// A Journal is a judgehost's record of the tasks that it has claimed, and of the results that it
// has posted for them. DOMjudge offers a claimed task to nobody again, and fails on a result that
// comes twice, so both must outlast the process. One process at a time holds a journal.
class Journal {
 public:
  // One try at posting a result.
  struct Post {
    // These tell it apart among the server's runs.
    int64_t end_milliseconds = 0;
    double seconds = 0;
    Reply reply;
  };

  // The references must outlive the result.
  static absl::StatusOr<std::unique_ptr<Journal>> Open(const std::filesystem::path& path,
                                                       const Access& access,
                                                       const Cancellation& cancellation);

  // As the server described them.
  const std::vector<Json>& tasks() const { return tasks_; }
  // The tries that may have reached the server, in order.
  const std::vector<Post>& PostsFor(int64_t task) { return posts_[task]; }

  // Asks for work, which `tasks` then holds. Gives whether the server said to ask again at once.
  absl::StatusOr<bool> Fetch(const std::string& hostname);
  // The reply is then the last of the task's posts, unless it was not sent.
  absl::Status PostResult(int64_t task, const Post& post, const Request& request);
  absl::Status Clear();

  // Whether it must be opened again, because its helper has gone.
  bool is_broken() const { return !relay_.valid(); }

 private:
  Journal(Fd file, const Access& access, const Cancellation& cancellation)
      : file_(std::move(file)), access_(access), cancellation_(cancellation) {}
  absl::Status StartRelay();
  absl::StatusOr<Json> Exchange(const Request& request, const Json& note);
  void Apply(const Json& record);

  const Fd file_;
  const Access& access_;
  const Cancellation& cancellation_;
  Fd relay_;
  std::vector<Json> tasks_;
  std::map<int64_t, std::vector<Post>> posts_;
};

}  // namespace juiz::domjudge

#endif  // JUIZ_SERVICES_WORKERS_DOMJUDGE_JOURNAL_H_
