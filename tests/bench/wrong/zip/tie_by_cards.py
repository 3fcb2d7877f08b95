# Calls it a tie only when the hands are the same.


def score(a: int, b: int) -> int:
    return (a + b) * {0: 2, 1: 3}.get(abs(a - b), 1)


lia = sorted(int(input()) for _ in range(2))
carolina = sorted(int(input()) for _ in range(2))
if lia == carolina:
    print("empate")
else:
    print("Lia" if score(*lia) > score(*carolina) else "Carolina")
