#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "juiz/problems/sobe_desce/v1/sobe_desce.pb.h"
#include "juiz/sdk/plugin.h"

namespace juiz::problems::sobe_desce::v1 {
namespace {

constexpr int kStart = 1;
constexpr int kGoal = 100;
constexpr int kFaces = 6;
constexpr int kMaxPlayers = 1'000'000;
constexpr int kMaxRolls = 1'000'000;

// Where a move ends, by the square that the roll alone leads to. No jump starts where another ends,
// so one look is enough.
using Board = std::array<int, kGoal + kFaces>;

Board MakeBoard(const Game& game) {
  Board board;
  for (int square = 0; square < std::ssize(board); ++square)
    board[square] = std::min(square, kGoal);
  for (const Jump& jump : game.jumps()) board[jump.origin()] = jump.destination();
  return board;
}

// Play the rolls in order, until someone arrives.
void PlayInTurns(const Game& game, int* positions) {
  const Board board = MakeBoard(game);
  int player = 0;
  for (const int roll : game.rolls()) {
    positions[player] = board[positions[player] + roll];
    if (positions[player] == kGoal) return;
    if (++player == game.players()) player = 0;
  }
}

// Players never meet, so each can play their own rolls alone. Once through finds the earliest
// arrival, and a second time stops everyone there.
void PlayEachAlone(const Game& game, int* positions) {
  const Board board = MakeBoard(game);
  int rolls_played = game.rolls_size();
  for (int pass = 0; pass < 2; ++pass) {
    for (int player = 0; player < game.players(); ++player) {
      int square = kStart;
      for (int turn = player; turn < rolls_played; turn += game.players()) {
        square = board[square + game.rolls(turn)];
        if (square == kGoal) rolls_played = turn + 1;
      }
      positions[player] = square;
    }
  }
}

// A short input can ask for any amount of output, so only one game's is held at a time.
template <void (*Play)(const Game&, int*)>
void Solve(const Input& input, sdk::Writer<Output>& writer) {
  Output part;
  auto& positions = *part.add_games()->mutable_positions();
  for (const Game& game : input.games()) {
    positions.Clear();
    positions.Resize(game.players(), kStart);
    Play(game, positions.mutable_data());
    writer.Write(part);
  }
}

void AddJump(Game& game, int from, int to) {
  Jump& jump = *game.add_jumps();
  jump.set_origin(from);
  jump.set_destination(to);
}

// The squares from the start to `last`, in any order.
std::vector<int> ShuffledSquares(sdk::Random& random, int last) {
  std::vector<int> squares(last);
  std::iota(squares.begin(), squares.end(), kStart);
  random.Shuffle(squares);
  return squares;
}

// Joins `count` pairs of `squares`.
void AddJumps(Game& game, const std::vector<int>& squares, int count) {
  for (int i = 0; i < count; ++i) {
    const int from = squares[2 * i];
    const int to = squares[2 * i + 1];
    from == kGoal ? AddJump(game, to, from) : AddJump(game, from, to);
  }
}

Game& AddGame(sdk::Random& random, Input& input, int players, int rolls) {
  Game& game = *input.add_games();
  game.set_players(players);
  game.mutable_rolls()->Reserve(rolls);
  for (int i = 0; i < rolls; ++i) game.add_rolls(random.Between(1, kFaces));
  return game;
}

Input SmallGames(sdk::Random& random, int count) {
  Input input;
  for (int i = 0; i < count; ++i) {
    const int players = random.Between(1, 5);
    Game& game = AddGame(random, input, players, random.Between(1, 150));
    const int jumps = random.Between(1, kGoal / 2);
    AddJumps(game, ShuffledSquares(random, kGoal), jumps);
  }
  return input;
}

Input FewGames(sdk::Random& random, int /*size*/) {
  return SmallGames(random, random.Between(1, 3));
}

Input ManyGames(sdk::Random& random, int size) {
  return SmallGames(random, random.Count(1, 2000, size));
}

// At the largest size everyone rolls once. No ladder reaches the goal, so every roll counts.
Input CrowdedGame(sdk::Random& random, int size) {
  Input input;
  const int players = random.Count(1, kMaxPlayers, size);
  Game& game = AddGame(random, input, players, random.Count(1, kMaxRolls, size));
  AddJumps(game, ShuffledSquares(random, kGoal - 1), (kGoal - 1) / 2);
  return input;
}

// Snakes on the six squares before the goal keep a few players going through every roll.
Input EndlessGame(sdk::Random& random, int size) {
  Input input;
  Game& game = AddGame(random, input, 3, random.Count(1, kMaxRolls, size));
  std::vector<int> squares = ShuffledSquares(random, kGoal - kFaces - 1);
  for (int from = kGoal - kFaces; from < kGoal; ++from) {
    AddJump(game, from, squares.back());
    squares.pop_back();
  }
  AddJumps(game, squares, 20);
  return input;
}

}  // namespace

JUIZ_PLUGIN(plugin) {
  plugin.Add<Input, Output>()
      .Solver("in-turns", Solve<PlayInTurns>)
      .Solver("each-alone", Solve<PlayEachAlone>)
      .Generator("random", FewGames)
      .Generator("many", ManyGames)
      .Generator("endless", EndlessGame)
      .Generator("crowded", CrowdedGame);
}

}  // namespace juiz::problems::sobe_desce::v1
