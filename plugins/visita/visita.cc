#include <numeric>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "juiz/problems/visita/v1/visita.pb.h"
#include "juiz/sdk/plugin.h"

namespace juiz::problems::visita::v1 {
namespace {

constexpr int kMaxCities = 10'000;
constexpr int kMaxLength = 100;

struct Exit {
  int city;
  int length;
};

// The roads out of each city.
using Map = std::vector<std::vector<Exit>>;

Map MakeMap(const Input& input) {
  Map map(input.cities() + 1);
  for (const Road& road : input.roads()) {
    map[road.a()].push_back({road.b(), road.length()});
    map[road.b()].push_back({road.a(), road.length()});
  }
  return map;
}

// A tree has one route to each city, so the first distance found is the only one.
Output SolveBreadthFirst(const Input& input) {
  constexpr int kUnseen = -1;
  const Map map = MakeMap(input);
  std::vector<int> distance(map.size(), kUnseen);
  distance[input.origin()] = 0;
  std::queue<int> queue;
  for (queue.push(input.origin()); distance[input.destination()] == kUnseen; queue.pop()) {
    for (const auto [city, length] : map[queue.front()]) {
      if (distance[city] != kUnseen) continue;
      distance[city] = distance[queue.front()] + length;
      queue.push(city);
    }
  }
  Output output;
  output.set_distance(distance[input.destination()]);
  return output;
}

// The distance from `here` to `goal`, if the way does not lead back through `previous`.
std::optional<int> Descend(const Map& map, int previous, int here, int goal) {
  if (here == goal) return 0;
  for (const auto [city, length] : map[here]) {
    if (city == previous) continue;
    if (const std::optional<int> rest = Descend(map, here, city, goal)) return length + *rest;
  }
  return std::nullopt;
}

Output SolveDepthFirst(const Input& input) {
  Output output;
  output.set_distance(Descend(MakeMap(input), 0, input.origin(), input.destination()).value());
  return output;
}

// Counting from 0, city i hangs from city parent(i), an earlier one, and the trip is between the
// first and the last. Then, most of the time, the cities are renumbered and the roads shuffled.
template <typename Parent>
Input MakeTree(sdk::Random& random, int size, Parent parent) {
  const int cities = random.Count(2, kMaxCities, size);
  const bool in_order = random.OneIn(3);
  const int shortest = random.OneIn(2) ? 1 : kMaxLength;
  std::vector<int> names(cities);
  std::iota(names.begin(), names.end(), 1);
  if (!in_order) random.Shuffle(names);
  Input input;
  input.set_cities(cities);
  const bool backwards = random.OneIn(2);
  input.set_origin(backwards ? names.back() : names.front());
  input.set_destination(backwards ? names.front() : names.back());
  for (int i = 1; i < cities; ++i) {
    int a = names[i];
    int b = names[parent(i)];
    if (random.OneIn(2)) std::swap(a, b);
    Road& road = *input.add_roads();
    road.set_a(a);
    road.set_b(b);
    road.set_length(random.Between(shortest, kMaxLength));
  }
  if (!in_order) random.Shuffle(*input.mutable_roads());
  return input;
}

Input AnyTree(sdk::Random& random, int size) {
  Input input = MakeTree(random, size, [&](int i) { return random.Between(0, i - 1); });
  input.set_destination(
      (input.origin() - 1 + random.Between(1, input.cities() - 1)) % input.cities() + 1);
  return input;
}

// The trip goes through every city.
Input Path(sdk::Random& random, int size) {
  return MakeTree(random, size, [](int i) { return i - 1; });
}

// Every road meets in one city, which the trip goes through.
Input Star(sdk::Random& random, int size) {
  return MakeTree(random, size, [](int i) { return i == 1 ? 0 : 1; });
}

}  // namespace

JUIZ_PLUGIN(plugin) {
  plugin.Add<Input, Output>()
      .Solver("breadth-first", SolveBreadthFirst)
      .Solver("depth-first", SolveDepthFirst)
      .Generator("random", AnyTree)
      .Generator("path", Path)
      .Generator("star", Star);
}

}  // namespace juiz::problems::visita::v1
