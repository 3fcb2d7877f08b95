# Relies on an IndexError at the edges, which a negative index does not raise.

board = [input().split() for _ in range(15)]
winner = "0"
for r in range(15):
    for c in range(15):
        for dr, dc in (0, 1), (1, 0), (1, 1), (1, -1):
            try:
                line = {board[r + k * dr][c + k * dc] for k in range(5)}
            except IndexError:
                continue
            if line in ({"1"}, {"2"}):
                winner = board[r][c]
print(winner)
