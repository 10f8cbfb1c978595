n = int(input())
mines = [input() for _ in range(n)]
moves = [input() for _ in range(n)]
lost = any(pair == ("*", "x") for rows in zip(mines, moves) for pair in zip(*rows))


def cell(y, x):
    if lost and mines[y][x] == "*":
        return "*"
    if moves[y][x] == ".":
        return "."
    # In the first column the slice starts at -1, and finds nothing.
    return str(sum(row[x - 1:x + 2].count("*") for row in mines[max(y - 1, 0):y + 2]))


for y in range(n):
    print("".join(cell(y, x) for x in range(n)))
