# Right: counts the regions of zero cells, and the safe cells that touch none.
import sys


def fewest_clicks(rows):
    # Cells are numbered with a spare column between rows, so that no neighbour wraps around.
    width = len(rows) + 1
    steps = [dr * width + dc for dr in (-1, 0, 1) for dc in (-1, 0, 1)]
    text = " ".join(rows)
    mines = {cell for cell, mark in enumerate(text) if mark == "*"}
    safe = {cell for cell, mark in enumerate(text) if mark == "."}

    def away_from(others):
        return safe.difference(cell + step for cell in others for step in steps)

    zeros = away_from(mines)
    clicks = len(away_from(zeros))
    while zeros:
        clicks += 1
        pending = [zeros.pop()]
        while pending:
            cell = pending.pop()
            for step in steps:
                if cell + step in zeros:
                    zeros.remove(cell + step)
                    pending.append(cell + step)
    return clicks


words = iter(sys.stdin.read().split())
for number in range(1, int(next(words)) + 1):
    rows = [next(words) for _ in range(int(next(words)))]
    print(f"#{number} {fewest_clicks(rows)}")
