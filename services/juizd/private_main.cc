// The server that `juiz` starts for one command. It serves the connection on descriptor 3, and ends
// with its standard input. It is a program of its own so as not to load the libraries for
// PostgreSQL and HTTP, which every command would wait for.
//
// Python's gRPC cannot adopt a connection, so the Python package gives `--listen unix:PATH`, in a
// folder made for it. The server then prints a line once it listens, and removes both as it ends.

#include <poll.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>

#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "services/api/grpc/server.h"
#include "services/base/clock.h"
#include "services/base/status.h"
#include "services/juizd/setup.h"
#include "services/queue/queue.h"

namespace juiz {
namespace {

std::filesystem::path SocketPath(const Flags& flags) {
  absl::string_view path = flags.listen;
  return absl::ConsumePrefix(&path, "unix:") ? std::string(path) : "";
}

absl::Status ServeOneCommand(const Flags& flags) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("juizd"));
  spdlog::set_level(spdlog::level::err);
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<Judge> judge, OpenJudge(flags, /*is_local=*/true));
  const Stores stores = OpenFolderStores(flags);
  Library library(*judge, *stores.problems, PluginFolders(flags),
                  PluginCatalog::Loading::kOnDemand);
  Queue queue(*stores.database, *judge, library, {.is_private = true});
  const bool listens = !SocketPath(flags).empty();
  JUIZ_ASSIGN_OR_RETURN(const std::unique_ptr<RpcServer> server,
                        RpcServer::Start(*judge, library, queue, {listens ? flags.listen : ""}));
  if (listens) {
    std::cout << "listening\n" << std::flush;
  } else {
    server->Adopt(Fd(3));
  }
  pollfd client{STDIN_FILENO, POLLIN, 0};
  TEMP_FAILURE_RETRY(poll(&client, 1, -1));
  if (listens) {
    unlink(SocketPath(flags).c_str());
    rmdir(SocketPath(flags).parent_path().c_str());
  }
  queue.Close();
  // If the client was interrupted, its call and its jobs remove their files as they are cancelled.
  const absl::Time deadline = SteadyNow() + absl::Seconds(3);
  server->Drain(deadline - SteadyNow());
  while (judge->busy_slots() > 0 && SteadyNow() < deadline) absl::SleepFor(absl::Milliseconds(1));
  // There is nobody left to answer, and every process that the server started ends with it.
  _exit(0);
}

}  // namespace

}  // namespace juiz

int main(int argc, char** argv) {
  const std::variant<juiz::Flags, int> parsed = juiz::ParseFlags(argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  return juiz::Conclude(juiz::ServeOneCommand(std::get<juiz::Flags>(parsed)));
}
