# Right: keeps the mines and the moves as sets, so the border needs no check.
import sys


def cells(rows, mark):
    return {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == mark}


size, *rows = sys.stdin.read().split()
n = int(size)
mines, opened = cells(rows[:n], "*"), cells(rows[n:], "x")

picture = [["."] * n for _ in range(n)]
for r, c in opened:
    picture[r][c] = str(sum((r + dr, c + dc) in mines for dr in (-1, 0, 1) for dc in (-1, 0, 1)))
if mines & opened:
    for r, c in mines:
        picture[r][c] = "*"
print("\n".join(map("".join, picture)))
