// Writing a solver plugin in C++:
//
//   Output Solve(const Input& input) { ... }
//
//   JUIZ_PLUGIN(plugin) { plugin.Add<Input, Output>().Solver("reference", Solve); }
//
// A hook may throw; the test then fails with the exception's message.

#ifndef JUIZ_PLUGINS_SDK_PLUGIN_H_
#define JUIZ_PLUGINS_SDK_PLUGIN_H_

#include <google/protobuf/message.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "abi.h"
#include "random.h"

namespace juiz::sdk {

// A broken rule: {"roads[1].length", "is 7, which is not a prime"}.
struct Fault {
  std::string field;
  std::string reason;
};

namespace internal {

using Message = google::protobuf::Message;

using Rule = std::function<std::optional<Fault>(const Message&)>;

void Send(const Message& message, JuizReply* reply);

// A problem's hooks, with their message types erased.
struct Hooks {
  std::unique_ptr<Message> input;
  std::vector<const char*> solver_names;
  std::vector<std::function<void(const Message&, JuizReply*)>> solvers;
  Rule validator;
  Rule produce_only;
  std::vector<const char*> generator_names;
  std::vector<std::function<void(Random&, int, JuizReply*)>> generators;
  std::string service;
  JuizProblem exported;
};

}  // namespace internal

// Takes an output in parts, whose lists are joined. A solver that writes one case at a time never
// holds the whole output, and is stopped as soon as it passes the output limit.
template <typename Output>
class Writer {
 public:
  explicit Writer(JuizReply* reply) : reply_(reply) {}
  void Write(const Output& part) { internal::Send(part, reply_); }

 private:
  JuizReply* reply_;
};

// Names must be string literals.
template <typename Input, typename Output>
class Problem {
 public:
  explicit Problem(internal::Hooks& hooks) : hooks_(hooks) {}

  // The first solver is the reference.
  Problem& Solver(const char* name, Output (*solve)(const Input&)) {
    return AddSolver(name, [solve](const Input& in, Writer<Output>& out) { out.Write(solve(in)); });
  }
  Problem& Solver(const char* name, void (*solve)(const Input&, Writer<Output>&)) {
    return AddSolver(name, solve);
  }

  // Checks the rules that the schema cannot state, on an input that has passed the others.
  Problem& Validator(std::optional<Fault> (*validate)(const Input&)) {
    hooks_.validator = Erase(validate);
    return *this;
  }

  // Checks, on a valid input, the rules that a given one may break but that every generated or
  // shrunk one must meet.
  Problem& ProduceOnly(std::optional<Fault> (*check)(const Input&)) {
    hooks_.produce_only = Erase(check);
    return *this;
  }

  // Its inputs join those that the schema gives. `size` runs from 0 to kMaxSize.
  Problem& Generator(const char* name, Input (*generate)(Random&, int size)) {
    hooks_.generator_names.push_back(name);
    hooks_.generators.push_back([generate](Random& random, int size, JuizReply* reply) {
      internal::Send(generate(random, size), reply);
    });
    return *this;
  }

 private:
  static internal::Rule Erase(std::optional<Fault> (*check)(const Input&)) {
    return
        [check](const internal::Message& input) { return check(static_cast<const Input&>(input)); };
  }

  template <typename Solve>
  Problem& AddSolver(const char* name, Solve solve) {
    hooks_.solver_names.push_back(name);
    hooks_.solvers.push_back([solve](const internal::Message& input, JuizReply* reply) {
      Writer<Output> writer(reply);
      solve(static_cast<const Input&>(input), writer);
    });
    return *this;
  }

  internal::Hooks& hooks_;
};

class Plugin {
 public:
  explicit Plugin(void (*define)(Plugin&));

  // Adds the problem whose service, in the file that defines Input, takes Input.
  template <typename Input, typename Output>
  Problem<Input, Output> Add() {
    hooks_.push_back(std::make_unique<internal::Hooks>());
    hooks_.back()->input = std::make_unique<Input>();
    return Problem<Input, Output>(*hooks_.back());
  }

  const JuizPlugin* exported() const { return &exported_; }

 private:
  std::vector<std::unique_ptr<internal::Hooks>> hooks_;
  std::vector<const JuizProblem*> problems_;
  std::string descriptors_;
  JuizPlugin exported_;
};

}  // namespace juiz::sdk

// Opens the function that adds the library's problems to `plugin`. Use it once, in any namespace
// that has a name.
// NOLINTBEGIN(bugprone-macro-parentheses): `plugin` is a parameter's name.
#define JUIZ_PLUGIN(plugin)                                                           \
  static void DefineJuizPlugin(::juiz::sdk::Plugin&);                                 \
  extern "C" __attribute__((visibility("default"))) const JuizPlugin* juiz_plugin() { \
    static const auto* const defined = new ::juiz::sdk::Plugin(DefineJuizPlugin);     \
    return defined->exported();                                                       \
  }                                                                                   \
  static void DefineJuizPlugin(::juiz::sdk::Plugin& plugin)
// NOLINTEND(bugprone-macro-parentheses)

#endif  // JUIZ_PLUGINS_SDK_PLUGIN_H_
