# Leaves the rolls after a win for the next game to read.

import sys

numbers = map(int, sys.stdin.read().split())
for _ in range(next(numbers)):
    players, jumps, rolls = next(numbers), next(numbers), next(numbers)
    board = {next(numbers): next(numbers) for _ in range(jumps)}
    squares = [1] * players
    for turn in range(rolls):
        square = min(100, squares[turn % players] + next(numbers))
        squares[turn % players] = board.get(square, square)
        if squares[turn % players] == 100:
            break
    for player, square in enumerate(squares, 1):
        print(f"Position of player {player} is {square}.")
