import sys
from itertools import islice

numbers = map(int, sys.stdin.buffer.read().split())
for _ in range(next(numbers)):
    players, jumps, rolls = islice(numbers, 3)
    board = [min(square, 100) for square in range(106)]
    for _ in range(jumps):
        start, end = islice(numbers, 2)
        board[start] = end
    positions = [1] * players
    for turn, roll in enumerate(list(islice(numbers, rolls))):
        player = turn % players
        positions[player] = board[positions[player] + roll]
        if positions[player] == 100:
            break
    lines = (f"Position of player {n} is {square}.\n" for n, square in enumerate(positions, 1))
    while block := "".join(islice(lines, 10_000)):
        sys.stdout.write(block)
