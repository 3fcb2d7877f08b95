// Writing a solver plugin in C++:
//
//   Output Solve(const Input& input) { ... }
//
//   JUIZ_PLUGIN(plugin) { plugin.Add<Input, Output>().Solver("reference", Solve); }
//
// A hook may throw; the test then fails with the exception's message. A plugin that compiles
// against this header compiles against every later one, unless it uses the namespace `internal`.

#ifndef JUIZ_PLUGINS_SDK_PLUGIN_H_
#define JUIZ_PLUGINS_SDK_PLUGIN_H_

#include <google/protobuf/message.h>

#include <deque>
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

class Plugin;

template <typename Input, typename Output>
class Problem;

namespace internal {

using Message = google::protobuf::Message;

using Rule = std::function<std::optional<Fault>(const Message&)>;

void Send(const Message& message, JuizReply* reply);

// What it gives is never freed.
const JuizPlugin* Export(void (*define)(Plugin&));

// A problem's hooks, with their message types erased.
struct Hooks {
  std::unique_ptr<Message> input;
  const google::protobuf::Descriptor* output = nullptr;
  std::vector<std::string> solver_names;
  std::vector<std::function<void(const Message&, JuizReply*)>> solvers;
  Rule validator;
  Rule produce_only;
  std::vector<std::string> generator_names;
  std::vector<std::function<void(Random&, int, JuizReply*)>> generators;
};

}  // namespace internal

// Takes an output in parts, whose lists are joined. A solver that writes one case at a time never
// holds the whole output, and is stopped as soon as it passes the output limit.
template <typename Output>
class Writer {
 public:
  void Write(const Output& part) { internal::Send(part, reply_); }

 private:
  template <typename, typename>
  friend class Problem;

  explicit Writer(JuizReply* reply) : reply_(reply) {}

  JuizReply* reply_;
};

// The hooks of one problem.
template <typename Input, typename Output>
class Problem {
 public:
  // The first solver is the reference.
  Problem& Solver(const std::string& name, Output (*solve)(const Input&)) {
    return AddSolver(name, [solve](const Input& in, Writer<Output>& out) { out.Write(solve(in)); });
  }
  Problem& Solver(const std::string& name, void (*solve)(const Input&, Writer<Output>&)) {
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
  Problem& Generator(const std::string& name, Input (*generate)(Random&, int size)) {
    hooks_.generator_names.push_back(name);
    hooks_.generators.push_back([generate](Random& random, int size, JuizReply* reply) {
      internal::Send(generate(random, size), reply);
    });
    return *this;
  }

 private:
  friend class Plugin;

  explicit Problem(internal::Hooks& hooks) : hooks_(hooks) {}

  static internal::Rule Erase(std::optional<Fault> (*check)(const Input&)) {
    return
        [check](const internal::Message& input) { return check(static_cast<const Input&>(input)); };
  }

  template <typename Solve>
  Problem& AddSolver(const std::string& name, Solve solve) {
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
  // Adds the problem whose service, in the file that defines Input, takes Input and gives Output.
  template <typename Input, typename Output>
  Problem<Input, Output> Add() {
    internal::Hooks& hooks = hooks_.emplace_back();
    hooks.input = std::make_unique<Input>();
    hooks.output = Output::descriptor();
    return Problem<Input, Output>(hooks);
  }

 private:
  friend const JuizPlugin* internal::Export(void (*define)(Plugin&));

  Plugin() = default;

  std::deque<internal::Hooks> hooks_;
};

}  // namespace juiz::sdk

// Opens the function that adds the library's problems to `plugin`. Use it once, in any namespace
// that has a name.
// NOLINTBEGIN(bugprone-macro-parentheses): `plugin` is a parameter's name.
#define JUIZ_PLUGIN(plugin)                                                              \
  static void DefineJuizPlugin(::juiz::sdk::Plugin&);                                    \
  extern "C" __attribute__((visibility("default"))) const JuizPlugin* juiz_plugin() {    \
    static const auto* const exported = ::juiz::sdk::internal::Export(DefineJuizPlugin); \
    return exported;                                                                     \
  }                                                                                      \
  static void DefineJuizPlugin(::juiz::sdk::Plugin& plugin)
// NOLINTEND(bugprone-macro-parentheses)

#endif  // JUIZ_PLUGINS_SDK_PLUGIN_H_
