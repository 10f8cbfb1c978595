"""Exits 42 if standard input is a valid input of Baekjoon 4396, and otherwise says what is wrong."""
import re
import sys


def require(is_met, what):
    if not is_met:
        print(what, file=sys.stderr)
        sys.exit(43)


*lines, rest = sys.stdin.buffer.read().split(b"\n")
require(lines and not rest, "expected a final newline")
require(re.fullmatch(rb"[1-9]|10", lines[0]), "line 1: expected a board size from 1 to 10")
side = int(lines[0])
require(len(lines) == 1 + 2 * side, f"expected {1 + 2 * side} lines")
for number, row in enumerate(lines[1:], 2):
    cells = b"*." if number <= 1 + side else b"x."
    is_row = len(row) == side and not row.strip(cells)
    require(is_row, f"line {number}: expected a row of {side} cells out of `{cells.decode()}`")
sys.exit(42)
