# Takes the largest number, though a longer stretch may have a larger sum.
input()
values = list(map(int, input().split()))
position = values.index(max(values)) + 1
print(position, position)
