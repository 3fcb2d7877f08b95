// An input validator that Juiz wrote from a schema. It exits with 42 if its standard input is
// valid, and otherwise with 43. Its arguments name the groups of the test. It needs only C++17.
//
// The first part is the same for every schema, and the second reads one problem's input.

#ifndef JUIZ_SERVICES_SCHEMA_VALIDATOR_VALIDATOR_BASE_H_
#define JUIZ_SERVICES_SCHEMA_VALIDATOR_VALIDATOR_BASE_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

namespace validator {

using Number = long double;

// A number, a letter, or else a word, a list or a message, which have parts.
struct Value {
  Number number = 0;
  std::vector<Value> parts;
};

struct Input {
  std::string text;
  size_t next = 0;
  bool space_due = false;
  // What has been read of the items that must be distinct, in a form that is equal for equal ones.
  std::string trace;
  int tracing = 0;
  std::set<std::string> groups;
};
inline Input input;

[[noreturn]] inline void Reject(const std::string& why) {
  const auto end = input.text.begin() + static_cast<ptrdiff_t>(input.next);
  std::cerr << "line " << 1 + std::count(input.text.begin(), end, '\n') << ": " << why << '\n';
  std::exit(43);
}

inline void Require(bool holds, const char* rule) {
  if (!holds) Reject(std::string("this does not hold: ") + rule);
}

// An argument may be a group's name, or a path that has it as a step.
inline void Start(int argc, char** argv) {
  std::ostringstream text;
  text << std::cin.rdbuf();
  input.text = text.str();
  Require(input.text.rfind("\xEF\xBB\xBF", 0) != 0, "there is no byte-order mark");
  for (int i = 1; i < argc; ++i) {
    std::istringstream path(argv[i]);
    input.groups.insert(argv[i]);
    for (std::string step; std::getline(path, step, '/');) input.groups.insert(step);
  }
}

inline bool AtEnd() { return input.next == input.text.size(); }
inline bool AtLineEnd() { return AtEnd() || input.text[input.next] == '\n'; }
inline bool IsBlank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

inline bool Take(const std::string& text) {
  const bool found = input.text.compare(input.next, text.size(), text) == 0;
  if (found) input.next += text.size();
  return found;
}

inline void Space() {
  if (std::exchange(input.space_due, true)) Require(Take(" "), "a space comes next");
}

inline void EndLine() {
  input.space_due = false;
  Require(Take("\n"), "the line ends here");
}

inline void Literal(const std::string& text) {
  Space();
  if (!Take(text)) Reject("expected " + text);
}

// Takes the words, if they are all that is left of the line.
inline bool TakeEnding(const std::string& words) {
  if (!Take((input.space_due ? " " : "") + words + "\n")) return false;
  --input.next;
  return true;
}

inline void Trace(const std::string& text) {
  if (input.tracing > 0) input.trace += text + '\n';
}

inline void Trace(Number number) {
  if (input.tracing == 0) return;
  char text[64];
  std::snprintf(text, sizeof text, "%La", number + 0);
  Trace(text);
}

// It also ends before any `stop` but a leading one. With a line end for that, it may have spaces.
inline std::string Token(char stop) {
  Space();
  const size_t start = input.next;
  Require(!AtEnd() && !IsBlank(input.text[input.next]), "a value comes next");
  do {
    ++input.next;
  } while (!AtLineEnd() && input.text[input.next] != stop &&
           (stop == '\n' || !IsBlank(input.text[input.next])));
  Require(!IsBlank(input.text[input.next - 1]), "no line ends in white space");
  return input.text.substr(start, input.next - start);
}

// An empty word has a space before it, as any other has.
inline std::string NoToken() {
  Space();
  return "";
}

inline std::string TokenOrLineEnd(char stop) {
  Space();
  input.space_due = AtLineEnd();
  return AtLineEnd() ? "" : Token(stop);
}

// Whether they are digits with no more zeros in front than it takes to have `width` of them.
inline bool IsPlain(const std::string& digits, size_t width) {
  return digits.size() >= width && digits.find_first_not_of("0123456789") == std::string::npos &&
         (digits.size() == width || digits[0] != '0');
}

inline Number Integer(char stop, size_t width = 1) {
  const std::string token = Token(stop);
  const Number number = std::strtold(token.c_str(), nullptr);
  if (!IsPlain(token.substr(token[0] == '-' ? 1 : 0), width) || (token[0] == '-' && number == 0))
    Reject(token.substr(0, 40) + " is no integer in its plain form");
  return number;
}

inline Number Decimal(char stop, size_t least, size_t most) {
  const std::string token = Token(stop);
  const size_t point = std::min(token.find('.'), token.size());
  const size_t sign = token[0] == '-' ? 1 : 0;
  const std::string fraction = token.substr(std::min(point + 1, token.size()));
  const double number = std::strtod(token.c_str(), nullptr);
  if (!IsPlain(token.substr(sign, point - sign), 1) || (sign == 1 && number == 0) ||
      !std::isfinite(number) || !IsPlain(fraction, fraction.size()) ||
      fraction.empty() != (point == token.size()) || fraction.size() < least ||
      fraction.size() > most)
    Reject(token.substr(0, 40) + " is no decimal in the stated form");
  return number;
}

// Gives the position of the word that comes next.
inline Number OneOf(char stop, const std::vector<std::string>& words) {
  const std::string token = Token(stop);
  const auto found = std::find(words.begin(), words.end(), token);
  if (found == words.end())
    Reject(token.substr(0, 40) + " is none of the words that may come here");
  return found - words.begin();
}

inline bool IsUtf8(const std::string& text) {
  for (size_t i = 0; i < text.size();) {
    const auto lead = static_cast<unsigned char>(text[i++]);
    if (lead < 0x80) continue;
    const int more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    uint32_t code = lead & (0x3F >> more);
    for (int k = 0; k < more; ++k) {
      if (i == text.size() || (text[i] & 0xC0) != 0x80) return false;
      code = code << 6 | (text[i++] & 0x3F);
    }
    const uint32_t least = more == 3 ? 0x10000 : more == 2 ? 0x800 : 0x80;
    if (lead < 0xC0 || lead > 0xF4 || code < least || code > 0x10FFFF || code >> 11 == 0x1B)
      return false;
  }
  return true;
}

// A state, a range of bytes, and the state to which they lead.
struct Move {
  int from, first, last, to;
};
// It starts in state 1. Its moves are in order.
struct Automaton {
  std::vector<Move> moves;
  std::set<int> accepting;
};

inline bool Matches(const std::string& word, const Automaton& automaton) {
  const std::vector<Move>& moves = automaton.moves;
  int state = 1;
  for (const unsigned char byte : word) {
    const auto move = std::partition_point(moves.begin(), moves.end(), [&](const Move& any) {
      return std::pair(any.from, any.last) < std::pair<int, int>(state, byte);
    });
    if (move == moves.end() || move->from != state || move->first > byte) return false;
    state = move->to;
  }
  return automaton.accepting.count(state) > 0;
}

inline Value Word(const std::string& text) {
  Value word;
  for (const unsigned char byte : text) word.parts.push_back({static_cast<Number>(byte), {}});
  return word;
}

inline bool operator<(const Value& a, const Value& b) {
  return a.number != b.number ? a.number < b.number : a.parts < b.parts;
}
inline Number Order(const Value& a, const Value& b) { return a < b ? -1 : b < a ? 1 : 0; }
inline Number Size(const Value& value) { return value.parts.size(); }
inline bool IsTrue(Number number) { return number != 0 && !std::isnan(number); }

inline const Value& At(const Value& list, Number place) {
  Require(place >= 1 && place <= Size(list) && place == std::floor(place), "an index is in range");
  return list.parts[static_cast<size_t>(place) - 1];
}

inline std::string Letters(const Value& word) {
  std::string text;
  for (const Value& letter : word.parts) text += static_cast<char>(static_cast<int>(letter.number));
  return text;
}

inline Value Slice(const Value& word, Number first, Number last) {
  Require(first >= 1 && first <= last + 1 && last <= Size(word) && first == std::floor(first) &&
              last == std::floor(last),
          "an index is in range");
  const auto begin = word.parts.begin();
  return {0, {begin + static_cast<ptrdiff_t>(first) - 1, begin + static_cast<ptrdiff_t>(last)}};
}

// It is in order with other values even if the number is NaN.
inline Value Key(Number number) { return std::isnan(number) ? Word("nan") : Value{number, {}}; }

// How far a loop has come. One that is kept can go on from there, so a running total is linear.
struct Loop {
  // The inputs are the stamp of the list that the loop reads, and the registers that it reads.
  void Begin(std::initializer_list<Number> new_inputs, Number new_first, Number last,
             Number start) {
    if (std::equal(inputs.begin(), inputs.end(), new_inputs.begin(), new_inputs.end()) &&
        first == new_first && next <= last + 1)
      return;
    *this = {new_inputs, new_first, new_first, start};
  }

  std::vector<Number> inputs;
  Number first = NAN;
  Number next = 0;
  Number result = 0;
};

inline Number Gcd(Number a, Number b) {
  if (!(std::abs(a) < 0x1p64L && std::abs(b) < 0x1p64L)) return NAN;
  return std::gcd(static_cast<uint64_t>(std::abs(a)), static_cast<uint64_t>(std::abs(b)));
}

// `form` has "p" for a list of parents, "f" if each must come first, and "n" for neighbours. It has
// "s" for simple, "c" for connected, "a" for acyclic, "d" for directed and "o" for at most one
// cycle in each connected part.
struct Graph {
  Number nodes;
  Number first_node;
  Number max_degree;
  std::string form;

  bool Is(char letter) const { return form.find(letter) != std::string::npos; }
};
using Edges = std::vector<std::pair<Number, Number>>;

// Leaves one edge for each child, or for each two nodes that list each other.
inline void ResolveEdges(const Graph& graph, Number items, Edges& edges) {
  Edges kept;
  std::map<std::pair<Number, Number>, int64_t> listed;
  for (const auto& edge : edges) ++listed[edge];
  for (auto [from, to] : edges) {
    if (graph.Is('p') && items != graph.nodes) ++to;
    if (graph.Is('p') && items == graph.nodes && from == graph.first_node - 1) continue;
    Require(!graph.Is('f') || from < to, "each parent is lower than its child");
    if (graph.Is('n') && !graph.Is('d')) {
      Require(listed[{from, to}] == listed[{to, from}], "each edge is listed at both ends");
      if (from > to) continue;
    }
    kept.emplace_back(from, to);
  }
  Require(!graph.Is('n') || items == graph.nodes, "each node has a list of neighbours");
  edges = kept;
}

inline void CheckNoDirectedCycle(const Edges& edges) {
  std::map<Number, std::vector<Number>> successors;
  std::map<Number, int64_t> entering;
  for (const auto& [from, to] : edges) {
    successors[from].push_back(to);
    entering.emplace(from, 0);
    ++entering[to];
  }
  std::vector<Number> taken;
  for (const auto& [node, count] : entering) {
    if (count == 0) taken.push_back(node);
  }
  for (size_t i = 0; i < taken.size(); ++i) {
    for (const Number next : successors[taken[i]]) {
      if (--entering[next] == 0) taken.push_back(next);
    }
  }
  Require(taken.size() == entering.size(), "the graph has no cycle");
}

inline void CheckGraph(const Graph& graph, Number items, Edges edges) {
  if (graph.Is('p') || graph.Is('n')) ResolveEdges(graph, items, edges);
  std::map<Number, Number> leaders;
  const auto leader = [&](Number node) {
    while (leaders.emplace(node, node).first->second != node)
      node = leaders[node] = leaders[leaders[node]];
    return node;
  };
  std::set<std::pair<Number, Number>> seen;
  std::map<Number, Number> degrees;
  std::map<Number, int> cycles;
  Number joins = 0;
  for (auto [from, to] : edges) {
    Require(std::min(from, to) >= graph.first_node &&
                std::max(from, to) <= graph.first_node + graph.nodes - 1,
            "each end of an edge is a node");
    ++degrees[from];
    if (!graph.Is('d') && !graph.Is('p')) ++degrees[to];
    Require(degrees[from] <= graph.max_degree && degrees[to] <= graph.max_degree,
            "the degrees are within their bound");
    if (!graph.Is('d') && from > to) std::swap(from, to);
    Require(!graph.Is('s') || (from != to && seen.emplace(from, to).second), "the graph is simple");
    const Number ours = leader(from);
    const Number theirs = leader(to);
    Require(ours != theirs || !graph.Is('a') || graph.Is('d'), "the graph has no cycle");
    joins += ours != theirs ? 1 : 0;
    leaders[ours] = theirs;
    if (!graph.Is('o')) continue;
    cycles[theirs] += ours == theirs ? 1 : cycles[ours];
    Require(cycles[theirs] <= 1, "no connected part has more edges than nodes");
  }
  const bool is_tree = graph.Is('c') && graph.Is('a') && !graph.Is('d');
  Require(is_tree ? graph.nodes == joins + 1 : !graph.Is('c') || graph.nodes <= joins + 1,
          "the graph is connected");
  if (graph.Is('a') && graph.Is('d')) CheckNoDirectedCycle(edges);
}

// The nodes that can be reached from one node, or that can reach it.
struct Search {
  // Marks with `start` what it leads to, apart from the nodes that are already marked.
  void Explore(Number start) {
    std::vector<Number> stack = {start};
    marks.emplace(start, start);
    while (!stack.empty()) {
      const Number node = stack.back();
      stack.pop_back();
      for (const Number next : neighbors[node]) {
        if (marks.emplace(next, start).second) stack.push_back(next);
      }
    }
  }

  void Restart(Number start) {
    marks.clear();
    origin = start;
    Explore(start);
  }

  std::map<Number, std::vector<Number>> neighbors;
  std::map<Number, Number> marks;
  Number origin = NAN;
};

// It remembers its last searches, so many questions about one node are answered at once.
struct Paths {
  bool Reaches(const Edges& edges, int64_t new_stamp, bool directed, Number from, Number to) {
    if (from == to || std::isnan(from) || std::isnan(to)) return from == to;
    if (stamp != new_stamp) {
      *this = {new_stamp, {}, {}};
      for (const auto& [tail, head] : edges) {
        forwards.neighbors[tail].push_back(head);
        (directed ? backwards : forwards).neighbors[head].push_back(tail);
      }
    }
    if (!directed) {
      if (forwards.marks.count(from) == 0) forwards.Explore(from);
      return forwards.marks.count(to) > 0 && forwards.marks[to] == forwards.marks[from];
    }
    if (backwards.origin == to) return backwards.marks.count(from) > 0;
    if (forwards.origin != from) {
      forwards.Restart(from);
      backwards.Restart(to);
    }
    return forwards.marks.count(to) > 0;
  }

  int64_t stamp = -1;
  Search forwards;
  Search backwards;
};

}  // namespace validator

#endif  // JUIZ_SERVICES_SCHEMA_VALIDATOR_VALIDATOR_BASE_H_
