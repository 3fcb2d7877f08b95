// What compiling a C++ source costs, against plain g++, and what the runner adds to a trivial test.
//
//   program_bench [SOURCE]
//
// The ways take turns, and each figure is the median of its rounds.

#include <cstdio>
#include <iterator>
#include <map>
#include <set>
#include <string>

#include "services/base/child.h"
#include "services/runner/program/languages.h"
#include "services/runner/program/program_runner.h"
#include "tests/support/support.h"

namespace juiz {
namespace {

constexpr int kRounds = 9;
constexpr int kTestsInARound = 200;

void Expect(bool condition, const std::string& problem) {
  if (!condition) Must(absl::InternalError(problem));
}

class Timings {
 public:
  void Time(const std::string& name, int repeats, absl::FunctionRef<void()> work) {
    const absl::Time start = absl::Now();
    for (int i = 0; i < repeats; ++i) work();
    rounds_[name].insert(absl::ToDoubleMilliseconds(absl::Now() - start) / repeats);
  }

  void Print(const std::string& name, const std::string& baseline) {
    std::printf("%-24s %9.3f ms %8.4f of %s\n", name.c_str(), Median(name),
                Median(name) / Median(baseline), baseline.c_str());
  }

 private:
  double Median(const std::string& name) {
    const std::multiset<double>& rounds = rounds_[name];
    return *std::next(rounds.begin(), std::ssize(rounds) / 2);
  }

  std::map<std::string, std::multiset<double>> rounds_;
};

void Compare(const std::filesystem::path& source) {
  const TempDir folder = Must(TempDir::Create());
  const auto sandbox = Must(Sandbox::Open({}));
  const Languages::Options options = {*sandbox, folder.path() / "cache", folder.path()};
  const auto compile = [](Languages& languages, const std::string& id, const std::string& text) {
    const Compilation compilation =
        Must(languages.Compile(*Must(languages.Choose(id, "")), {{"", Content(text)}}, {}));
    Expect(compilation.program != nullptr, compilation.log);
    return compilation.program;
  };
  const auto languages = Must(Languages::Open(options));
  const std::string text = Must(ReadFile(source));
  const auto trivial =
      compile(*languages, "c", Must(ReadFile(SourceRoot() / "tests/programs/ignores_input.c")));
  const auto runner = MakeProgramRunner(trivial, {});
  const std::string binary = trivial->MakeCommand({}).mounts.back().source / "solution";
  const Content input("1 2\n");

  Timings timings;
  timings.Time("first ever compile", 1, [&] { compile(*languages, "cpp", text); });
  for (int round = 0; round < kRounds; ++round) {
    const std::string edited = text + "// " + std::to_string(round);
    timings.Time("g++", 1, [&] {
      Child plain = Must(Child::Spawn(
          {.argv = {"g++", "-O2", "-std=gnu++20", source, "-o", folder.path() / "plain"}}));
      Expect(plain.Wait() == 0, "g++ failed");
    });
    timings.Time("new source", 1, [&] { compile(*languages, "cpp", edited); });
    timings.Time("cache hit", 10, [&] { compile(*languages, "cpp", edited); });
    timings.Time("open", 10, [&] { Must(Languages::Open(options)); });
    timings.Time("open and cache hit", 10,
                 [&] { compile(*Must(Languages::Open(options)), "cpp", edited); });
    timings.Time("posix_spawn", kTestsInARound, [&] {
      const Fd sealed = Must(SealText(input));
      Pipe output = Must(MakePipe());
      Child child = Must(Child::Spawn({{binary}, {sealed.get(), output.write.get()}}));
      output.write.Close();
      Expect(Must(ReadToEnd(output.read.get())) == "done\n" && child.Wait() == 0, "it failed");
    });
    timings.Time("trivial test", kTestsInARound, [&] {
      runner->Run({&input}, {}, [](Outcome& outcome) {
        Expect(outcome.ended_well() && Must(outcome.output.ReadAll()) == "done\n", outcome.message);
      });
    });
  }
  for (const char* name :
       {"g++", "first ever compile", "new source", "cache hit", "open", "open and cache hit"}) {
    timings.Print(name, "g++");
  }
  for (const char* name : {"posix_spawn", "trivial test"}) timings.Print(name, "posix_spawn");
}

}  // namespace
}  // namespace juiz

int main(int argc, char** argv) {
  juiz::Compare(argc > 1 ? argv[1] : juiz::SourceRoot() / "tests/programs/shortest_path.cpp");
}
