import sys

n, *rows = sys.stdin.read().split()
n = int(n)
cells = [(y, x) for y in range(n) for x in range(n)]
mines = {(y, x) for y, x in cells if rows[y][x] == "*"}
shown = {(y, x): sum(abs(y - v) < 2 and abs(x - u) < 2 for v, u in mines) for y, x in cells if rows[n + y][x] == "x"}
if mines & shown.keys():
    shown.update(dict.fromkeys(mines, "*"))
for y in range(n):
    # print puts a space between its arguments.
    print(*(shown.get((y, x), ".") for x in range(n)))
