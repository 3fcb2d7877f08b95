// Makes a judgehost's requests that must not be lost or repeated, and writes them in its journal.
// It is a process of its own so that a reply is recorded even if `juizd` is killed while it waits.
//
// It reads lines of JSON: first the Access, and then requests. Each has a `note`, which goes to the
// journal on descriptor 3 before the request is made, and again with the reply. The second is also
// the answer. It ends with its input, and the journal's lock lasts until then.

#include <unistd.h>

#include <csignal>
#include <iostream>

#include "services/base/fd.h"
#include "services/workers/domjudge/client.h"

namespace juiz::domjudge {
namespace {

constexpr int kJournal = 3;

// A record that a crash cut short spoils only its own line. A full disk does not stop the judging.
void Record(const Json& note, bool must_last) {
  WriteAll(kJournal, "\n" + LineOf(note)).IgnoreError();
  if (must_last) fdatasync(kJournal);
}

void Relay() {
  std::string line;
  std::getline(std::cin, line);
  const Json given = Json::parse(line);
  const Access access{{.address = given.at("address"),
                       .secret = given.at("secret"),
                       .ca_file = given.at("ca_file"),
                       .timeout = absl::Seconds(given.at("timeout").get<double>())},
                      given.at("user")};
  const Cancellation never;
  Client client(access, never);
  while (std::getline(std::cin, line)) {
    const Json request = Json::parse(line);
    Json note = request.at("note");
    const bool is_result = note.contains("task");
    if (is_result) Record(note, /*must_last=*/true);
    const Reply reply = client.Send({"POST", request.at("path"), request.at("form")});
    note.update({{"status", reply.status}, {"body", reply.body}, {"was_sent", reply.was_sent}});
    if (is_result || (reply.status == 200 && reply.body != "[]")) Record(note, !is_result);
    if (!WriteAll(STDOUT_FILENO, LineOf(note)).ok()) return;
  }
}

}  // namespace
}  // namespace juiz::domjudge

int main() {
  // A service manager signals every process of a service whose main one has died.
  for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGPIPE}) std::signal(signal, SIG_IGN);
  // The parent waits for this process, and then has no child to end.
  if (const pid_t child = fork(); child != 0) return child < 0 ? 1 : 0;
  std::ios::sync_with_stdio(false);
  try {
    juiz::domjudge::Relay();
  } catch (const std::exception&) {
    // The parent died in the middle of a line.
    return 1;
  }
  return 0;
}
