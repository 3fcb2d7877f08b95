# With a border after each row, every line on the board is a slice of one string.
board = "#".join("".join(input().split()) for _ in range(15))
lines = "#".join(board[start::step] for step in (1, 15, 16, 17) for start in range(step))
print(1 if "11111" in lines else 2 if "22222" in lines else 0)
