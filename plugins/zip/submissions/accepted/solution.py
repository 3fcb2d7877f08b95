def score(a: int, b: int) -> int:
    return (a + b) * {0: 2, 1: 3}.get(abs(a - b), 1)


lia = score(int(input()), int(input()))
carolina = score(int(input()), int(input()))
print("Lia" if lia > carolina else "Carolina" if lia < carolina else "empate")
