#include <algorithm>
#include <array>
#include <cstdlib>

#include "juiz/problems/zip/v1/zip.pb.h"
#include "juiz/sdk/plugin.h"

namespace juiz::problems::zip::v1 {
namespace {

constexpr int kHighestCard = 13;

// A pair is worth its sum: doubled for equal cards, tripled for neighbours in either order.
int ScoreByRule(int first, int second) {
  const int sum = first + second;
  if (first == second) return 2 * sum;
  if (std::abs(first - second) == 1) return 3 * sum;
  return sum;
}

// There are only 169 pairs. Fill a table with sums, then write the bonuses along its diagonal and
// on either side of it.
int ScoreByTable(int first, int second) {
  static constexpr auto kScores = [] {
    std::array<std::array<int, kHighestCard + 1>, kHighestCard + 1> scores{};
    for (int a = 1; a <= kHighestCard; ++a) {
      for (int b = 1; b <= kHighestCard; ++b) scores[a][b] = a + b;
    }
    for (int a = 1; a <= kHighestCard; ++a) scores[a][a] = 4 * a;
    for (int a = 1; a < kHighestCard; ++a) scores[a][a + 1] = scores[a + 1][a] = 6 * a + 3;
    return scores;
  }();
  return kScores[first][second];
}

template <int (*Score)(int, int)>
Output Solve(const Input& input) {
  const int lia = Score(input.lia_first(), input.lia_second());
  const int carolina = Score(input.carolina_first(), input.carolina_second());
  Output output;
  output.set_winner(lia > carolina ? WINNER_LIA : lia < carolina ? WINNER_CAROLINA : WINNER_TIE);
  return output;
}

// Half of the second cards lie near the first, where the bonuses are.
Input RandomCards(sdk::Random& random, int /*size*/) {
  const auto partner = [&](int card) {
    if (random.OneIn(2)) return random.Between(1, kHighestCard);
    return std::clamp(card + random.Between(-1, 1), 1, kHighestCard);
  };
  Input input;
  input.set_lia_first(random.Between(1, kHighestCard));
  input.set_lia_second(partner(input.lia_first()));
  input.set_carolina_first(random.Between(1, kHighestCard));
  input.set_carolina_second(partner(input.carolina_first()));
  return input;
}

}  // namespace

JUIZ_PLUGIN(plugin) {
  plugin.Add<Input, Output>()
      .Solver("rule", Solve<ScoreByRule>)
      .Solver("table", Solve<ScoreByTable>)
      .Generator("random", RandomCards);
}

}  // namespace juiz::problems::zip::v1
