# Makes a player wait for the exact roll that reaches 100.

for _ in range(int(input())):
    a, b, c = map(int, input().split())
    goes = list(range(101))
    for _ in range(b):
        source, target = map(int, input().split())
        goes[source] = target
    tokens = [1] * a
    finished = False
    for i, die in enumerate([int(input()) for _ in range(c)]):
        if not finished and tokens[i % a] + die <= 100:
            tokens[i % a] = goes[tokens[i % a] + die]
            finished = tokens[i % a] == 100
    print("\n".join(f"Position of player {i + 1} is {at}." for i, at in enumerate(tokens)))
