#include <algorithm>
#include <array>
#include <bitset>
#include <numeric>
#include <optional>
#include <string>

#include "juiz/problems/gomoku/v1/gomoku.pb.h"
#include "juiz/sdk/plugin.h"

namespace juiz::problems::gomoku::v1 {
namespace {

constexpr int kSide = 15;
constexpr int kWinningRun = 5;
constexpr int kEmpty = 0;
constexpr int kBlack = 1;
constexpr int kWhite = 2;

struct Cell {
  int row;
  int column;
};

// Right, down, and down along both diagonals.
constexpr std::array<Cell, 4> kDirections = {{{0, 1}, {1, 0}, {1, 1}, {1, -1}}};

int At(const Input& board, Cell cell) {
  if (cell.row < 0 || cell.row >= kSide || cell.column < 0 || cell.column >= kSide) return kEmpty;
  return board.rows(cell.row).cells(cell.column);
}

// How many stones of `colour` follow `cell`, not counting it.
int RunAfter(const Input& board, Cell cell, Cell step, int colour) {
  int run = 0;
  while (At(board, cell = {cell.row + step.row, cell.column + step.column}) == colour) ++run;
  return run;
}

// Every line of five starts somewhere, so look four ways from each stone.
std::optional<Cell> FindFive(const Input& board, int colour) {
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      const Cell cell = {row, column};
      if (At(board, cell) != colour) continue;
      for (const Cell step : kDirections) {
        if (1 + RunAfter(board, cell, step, colour) >= kWinningRun) return cell;
      }
    }
  }
  return std::nullopt;
}

Output SolveByScan(const Input& board) {
  Output output;
  for (const int colour : {kBlack, kWhite}) {
    if (FindFive(board, colour)) output.set_winner(colour);
  }
  return output;
}

// With a bit for each cell, a step in any direction is a shift, and five in a line is what survives
// four shifts. An empty sixteenth column keeps a line from wrapping to the next row.
Output SolveByMasks(const Input& board) {
  constexpr int kStride = kSide + 1;
  std::array<std::bitset<kSide * kStride>, kWhite + 1> stones;
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      stones[board.rows(row).cells(column)].set(row * kStride + column);
    }
  }
  Output output;
  for (const int colour : {kBlack, kWhite}) {
    for (const int shift : {1, kStride - 1, kStride, kStride + 1}) {
      auto starts = stones[colour];
      for (int run = 1; run < kWinningRun; ++run) starts &= starts >> shift;
      if (starts.any()) output.set_winner(colour);
    }
  }
  return output;
}

std::string Path(Cell cell) {
  return "rows[" + std::to_string(cell.row) + "].cells[" + std::to_string(cell.column) + "]";
}

std::optional<sdk::Fault> OneWinnerAtMost(const Input& board) {
  const std::optional<Cell> black = FindFive(board, kBlack);
  const std::optional<Cell> white = black ? FindFive(board, kWhite) : std::nullopt;
  if (!white) return std::nullopt;
  return sdk::Fault{
      Path(*white),
      "starts five white stones in a line, but black has five too, from " + Path(*black)};
}

// The longest line that a stone of `colour` on `cell` would be part of.
int LongestRunThrough(const Input& board, Cell cell, int colour) {
  int longest = 0;
  for (const Cell step : kDirections) {
    longest = std::max(longest, RunAfter(board, cell, {-step.row, -step.column}, colour) + 1 +
                                    RunAfter(board, cell, step, colour));
  }
  return longest;
}

// The contest's own solutions disagree on whether six wins.
std::optional<sdk::Fault> NoRunPastFive(const Input& board) {
  for (int index = 0; index < kSide * kSide; ++index) {
    const Cell cell = {index / kSide, index % kSide};
    const int colour = At(board, cell);
    if (colour != kEmpty && LongestRunThrough(board, cell, colour) > kWinningRun) {
      return sdk::Fault{Path(cell), "is in a line of more than five stones"};
    }
  }
  return std::nullopt;
}

Input EmptyBoard() {
  Input board;
  for (int row = 0; row < kSide; ++row) board.add_rows()->mutable_cells()->Resize(kSide, kEmpty);
  return board;
}

// Places a stone, unless the cell is taken or the stone would win.
void Offer(Input& board, Cell cell, int colour) {
  if (At(board, cell) == kEmpty && LongestRunThrough(board, cell, colour) < kWinningRun) {
    board.mutable_rows(cell.row)->set_cells(cell.column, colour);
  }
}

void Scatter(sdk::Random& random, int tries, Input& board) {
  std::array<int, kSide * kSide> order;
  std::iota(order.begin(), order.end(), 0);
  random.Shuffle(order);
  for (int i = 0; i < tries; ++i) {
    Offer(board, {order[i] / kSide, order[i] % kSide}, random.Between(kBlack, kWhite));
  }
}

// Two boards in three start with five in a line, which often touches an edge or a corner.
Input MaybeWon(sdk::Random& random) {
  constexpr int kReach = kWinningRun - 1;
  const auto pick = [&](int low, int high) {
    if (random.OneIn(2)) return random.Between(low, high);
    return random.OneIn(2) ? low : high;
  };
  Input board = EmptyBoard();
  const int winner = random.Between(kEmpty, kWhite);
  const Cell step = kDirections[random.Between(0, 3)];
  const int row = pick(0, kSide - 1 - kReach * step.row);
  const int column = pick(step.column < 0 ? kReach : 0, kSide - 1 - (step.column > 0 ? kReach : 0));
  for (int i = 0; i < kWinningRun; ++i) {
    board.mutable_rows(row + i * step.row)->set_cells(column + i * step.column, winner);
  }
  return board;
}

Input RandomBoard(sdk::Random& random, int size) {
  Input board = MaybeWon(random);
  Scatter(random, random.Count(0, kSide * kSide, size), board);
  return board;
}

// Lines that only look like wins: they have a gap, or they leave by one edge and come back by the
// other, as they do for an index that wraps or a count that is never reset.
Input NearWins(sdk::Random& random, int size) {
  Input board = random.OneIn(3) ? MaybeWon(random) : EmptyBoard();
  for (int lines = random.Count(1, 12, size); lines > 0; --lines) {
    const int colour = random.Between(kBlack, kWhite);
    const Cell step = kDirections[random.Between(0, 3)];
    const int gap = random.OneIn(3) ? random.Between(1, kWinningRun - 1) : -1;
    // On coming back, the line may move over by one.
    const int shift = random.Between(-1, 1);
    Cell cell = {random.Between(0, kSide - 1), random.Between(0, kSide - 1)};
    const int to_edge = random.Between(0, kWinningRun - 1);
    if (step.column == 0 || (step.row != 0 && random.OneIn(2))) {
      cell.row = kSide - 1 - to_edge;
    } else {
      cell.column = step.column > 0 ? kSide - 1 - to_edge : to_edge;
    }
    for (int i = 0; i < kWinningRun + (gap > 0); ++i) {
      if (i != gap) Offer(board, cell, colour);
      cell = {cell.row + step.row, cell.column + step.column};
      if (cell.row == kSide) {
        cell.column += shift;
      } else if (cell.column < 0 || cell.column == kSide) {
        cell.row += shift;
      }
      cell = {(cell.row + kSide) % kSide, (cell.column + kSide) % kSide};
    }
  }
  return board;
}

}  // namespace

JUIZ_PLUGIN(plugin) {
  plugin.Add<Input, Output>()
      .Solver("scan", SolveByScan)
      .Solver("masks", SolveByMasks)
      .Validator(OneWinnerAtMost)
      .ProduceOnly(NoRunPastFive)
      .Generator("random", RandomBoard)
      .Generator("near-wins", NearWins);
}

}  // namespace juiz::problems::gomoku::v1
