def around(y, x):
    return [(y + v, x + u) for v in (-1, 0, 1) for u in (-1, 0, 1)]


# Recursion goes as deep as a region is large.
def reveal(cell):
    closed.discard(cell)
    if cell not in numbered:
        for near in around(*cell):
            if near in closed:
                reveal(near)


for board in range(1, int(input()) + 1):
    cells = {(y, x): mark for y in range(int(input())) for x, mark in enumerate(input())}
    closed = {cell for cell in cells if cells[cell] == "."}
    numbered = {near for cell in cells.keys() - closed for near in around(*cell)}
    clicks = 0
    for cell in sorted(closed - numbered):
        if cell in closed:
            clicks += 1
            reveal(cell)
    print(f"#{board} {clicks + len(closed)}")
