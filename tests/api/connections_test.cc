// Idle connections lock nobody out, and the server recovers from running out of descriptors.

#include <gmock/gmock.h>
#include <grpcpp/grpcpp.h>
#include <sys/resource.h>

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "juiz/v1/problem.pb.h"
#include "tests/api/raw_client.h"
#include "tests/support/http.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

using testing::HasSubstr;

std::string OpenStream(const std::string& path, const std::string& token = "") {
  return Http2Preface() + Http2Headers(path, token) + Http2Frame(0, 0, 1, MessagePrefix(0));
}

// Each connection sends one of `openings`, and no more.
std::vector<Fd> Flood(const std::string& address, size_t count,
                      const std::vector<std::string>& openings) {
  std::vector<Fd> sockets;
  while (sockets.size() < count) {
    sockets.push_back(Dial(address));
    SendBytes(sockets.back(), openings[sockets.size() % openings.size()]);
  }
  return sockets;
}

std::vector<std::string> IdleOpenings() {
  return {"",
          "PRI * HT",
          "\x16\x03\x01",
          Http2Preface(),
          OpenStream(kWatchHealthPath),
          OpenStream(kReflectionPath),
          Http2Preface() + Http2Headers(kCreatePath)};
}

int CountProblems(const std::shared_ptr<grpc::Channel>& channel, const std::string& token) {
  v1::ListProblemsResponse list;
  return list.ParseFromString(Must(CallWithBytes(channel, kListPath, token))) ? list.problems_size()
                                                                              : 0;
}

bool Serves(const std::shared_ptr<grpc::Channel>& channel) {
  return Must(CallWithBytes(channel, kCheckPath, "")) == "\x08\x01";
}

class Floods : public testing::TestWithParam<CappedServer::Options> {};

TEST_P(Floods, LockNobodyOut) {
  CappedServer server(GetParam());
  const std::shared_ptr<grpc::Channel> earlier = server.Connect();
  const int problems = CountProblems(earlier, server.admin);
  ASSERT_GT(problems, 0);
  const std::vector<Fd> rpc = Flood(server.address(), 400, IdleOpenings());
  const std::vector<std::string> http = {"", "GET / HT", "GET /health HTTP/1.1\r\nHost: a\r\n\r\n"};
  const std::vector<Fd> api = Flood(AddressOf(server.process(), "API"), 200, http);
  const std::vector<Fd> metrics = Flood(AddressOf(server.process(), "metrics"), 60, http);

  const std::shared_ptr<grpc::Channel> later = server.Connect();
  EXPECT_EQ(CountProblems(later, server.submitter), problems);
  EXPECT_TRUE(Serves(later));
  EXPECT_TRUE(CallWithBytes(later, "/juiz.problems.bits.v1.BitsService/Solve", server.admin,
                            {"\x08\x0a\x10\x03"})
                  .ok());
  EXPECT_EQ(HttpClient(AddressOf(server.process(), "metrics")).Call("/health"), "serving\n");
  if (!GetParam().tls) {
    EXPECT_THAT(HttpClient(AddressOf(server.process(), "API"))
                    .Call("/statuses?X-Auth-Token=" + server.submitter),
                HasSubstr("Accepted"));
  }
  if (GetParam().tokens) {
    EXPECT_EQ(earlier->GetState(false), GRPC_CHANNEL_READY);
  }
  EXPECT_THAT(server.process().Log(), testing::Not(HasSubstr("Too many open files")));
}

INSTANTIATE_TEST_SUITE_P(
    , Floods,
    testing::Values(CappedServer::Options{.descriptors = 256},
                    CappedServer::Options{.tokens = false, .descriptors = 256},
                    CappedServer::Options{.tls = true, .descriptors = 256},
                    CappedServer::Options{.listen = "unix", .descriptors = 256},
                    CappedServer::Options{.tls = true, .listen = "unix", .descriptors = 256}));

TEST(Connections, OnlyThoseThatHaveNotAuthenticatedRunOutOfTime) {
  std::vector<std::unique_ptr<CappedServer>> servers;
  std::vector<std::shared_ptr<grpc::Channel>> channels;
  for (const CappedServer::Options& options : std::vector<CappedServer::Options>{
           {.tls = true}, {.listen = "localhost:0"}, {.listen = "unix"}, {}}) {
    servers.push_back(std::make_unique<CappedServer>(options));
    channels.push_back(servers.back()->Connect());
    CountProblems(channels.back(), servers.back()->submitter);
  }
  const CappedServer& server = *servers.back();
  const Fd watch = Dial(server.address());
  SendBytes(watch, OpenStream(kWatchHealthPath));
  std::vector<std::string> openings = IdleOpenings();
  std::erase(openings, OpenStream(kWatchHealthPath));
  const std::vector<Fd> idle = Flood(server.address(), openings.size(), openings);
  EXPECT_TRUE(Eventually([&] {
    return std::ranges::all_of(idle, [](const Fd& socket) { return HasEnded(socket); });
  }));
  EXPECT_FALSE(HasEnded(watch));
  for (const auto& channel : channels) {
    // A channel notices that its connection has gone only while somebody waits on it.
    EXPECT_FALSE(channel->WaitForStateChange(
        GRPC_CHANNEL_READY, absl::ToChronoTime(absl::Now() + absl::Milliseconds(100))));
  }
}

TEST(Connections, OneCallerCannotTakeThemAllNorEndAWatch) {
  CappedServer server({.descriptors = 256});
  const Platform platform(server.address(), server.submitter);
  const std::string id = Must(platform.Create(InCOn("", kSleeper))).id();
  v1::WatchSubmissionRequest request;
  request.set_id(id);
  std::vector<Fd> flood;
  EXPECT_EQ(platform.Watch(request,
                           [&](const v1::Submission&) {
                             if (!flood.empty()) return true;
                             flood = Flood(server.address(), 300,
                                           {OpenStream(kListPath, server.submitter)});
                             EXPECT_GT(CountProblems(server.Connect(), server.admin), 0);
                             return true;
                           }),
            absl::OkStatus());
}

TEST(Connections, OneCallersWatchesKeepNobodyOut) {
  CappedServer server({.descriptors = 256});
  const std::string id =
      Must(Platform(server.address(), server.submitter).Create(InCOn("", kSleeper))).id();
  const std::string request = WireField(1, id);
  const std::string opening =
      Http2Preface() +
      Http2Headers("/juiz.v1.SubmissionService/WatchSubmission", server.submitter) +
      Http2Frame(0, 0, 1, MessagePrefix(request.size()) + request);
  std::vector<Fd> watches;
  while (watches.size() < 110) {
    watches.push_back(std::move(Flood(server.address(), 1, {opening})[0]));
    std::string reply;
    ASSERT_TRUE(Eventually(
        [&] { return HasEnded(watches.back(), &reply) || reply.find(id) != reply.npos; }));
  }
  EXPECT_GT(CountProblems(server.Connect(), server.admin), 0);
}

TEST(Descriptors, TheServerSaysWhenTheyRunOutAndThenRecovers) {
  CappedServer server({.descriptors = 1024});
  const std::shared_ptr<grpc::Channel> earlier = server.Connect();
  const int problems = CountProblems(earlier, server.admin);
  HttpClient pages(AddressOf(server.process(), "metrics"));
  ASSERT_EQ(pages.Call("/health"), "serving\n");
  const auto set_limit = [&](rlim_t soft) {
    const rlimit limit{soft, 1024};
    ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_NOFILE, &limit, nullptr), 0);
  };

  set_limit(8);
  const Fd waiting = Dial(server.address());
  EXPECT_TRUE(Eventually([&] { return !Serves(earlier); }));
  EXPECT_EQ(pages.Call("/health"), "the server is out of descriptors\n");
  EXPECT_TRUE(Eventually([&] {
    const std::string log = server.process().Log();
    return log.find("cannot accept") != log.npos && log.find("skipped") != log.npos;
  }));
  EXPECT_TRUE(CallWithBytes(earlier, "/juiz.v1.ProblemService/GetProblem", server.admin,
                            {WireField(1, "bits")})
                  .ok());

  set_limit(1024);
  const std::shared_ptr<grpc::Channel> later = server.Connect();
  EXPECT_TRUE(Eventually([&] { return Serves(later); }));
  EXPECT_EQ(CountProblems(later, server.admin), problems);
  EXPECT_EQ(HttpClient(AddressOf(server.process(), "metrics")).Call("/health"), "serving\n");
}

TEST(Descriptors, APluginThatCameWhileTheyWereShortLoadsLater) {
  const TempDir folder = Must(TempDir::Create());
  Must(MakeFolders(folder.path() / "plugins"));
  std::filesystem::copy(InstallRoot() / "lib/juiz/plugins/bits", folder.path() / "bits",
                        std::filesystem::copy_options::recursive);
  TestServer server({"--plugins", folder.path() / "plugins", "--slots", "1"},
                    {"prlimit", "--nofile=1024"});
  const OuterCap cap(server.pid());
  const auto open = std::ranges::distance(
      std::filesystem::directory_iterator(absl::StrCat("/proc/", server.pid(), "/fd")));
  // It is enough to list the folder, but not to start a host.
  rlimit limit{static_cast<rlim_t>(open + 3), 1024};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_NOFILE, &limit, nullptr), 0);
  std::filesystem::rename(folder.path() / "bits", folder.path() / "plugins/bits");
  ASSERT_TRUE(Eventually([&] { return server.Log().find("Too many open") != std::string::npos; }));
  limit.rlim_cur = 1024;
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_NOFILE, &limit, nullptr), 0);
  EXPECT_TRUE(Eventually([&] { return server.Log().find("loaded bits") != std::string::npos; }));
}

TEST(Addresses, APortInUseGetsOneClearLine) {
  CappedServer server({.tokens = false});
  for (const char* flag : {"--listen", "--http", "--metrics"}) {
    std::vector<std::string> command = {InstallRoot() / "bin/juizd",
                                        "--slots",
                                        "0",
                                        "--plugins",
                                        server.folder() / "none",
                                        "--data",
                                        server.folder() / "other",
                                        flag,
                                        server.address()};
    if (command[7] != "--listen") command.insert(command.end(), {"--listen", "127.0.0.1:0"});
    Must(MakeFolders(command[4]));
    const Finished second = RunProgram(command);
    EXPECT_EQ(second.status, 3);
    EXPECT_EQ(second.err, absl::StrCat("juizd: cannot listen on ", server.address(),
                                       ": it is in use; choose another address\n"));
  }
}

}  // namespace
}  // namespace juiz
