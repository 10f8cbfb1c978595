"""Exits 42 if standard input is a valid input of SWEA 1868, and otherwise says what is wrong."""
import re
import sys

lines = enumerate(sys.stdin.buffer, 1)


def read(pattern, what, largest=None):
    number, line = next(lines, ("after the last", b""))
    if not re.fullmatch(pattern, line) or largest and int(line) > largest:
        print(f"line {number}: expected {what}", file=sys.stderr)
        sys.exit(43)
    return line


def count(what, largest):
    return int(read(rb"[1-9][0-9]{0,2}\n", f"{what} from 1 to {largest}", largest))


for _ in range(count("a number of boards", 100)):
    side = count("a board size", 300)
    for _ in range(side):
        read(rb"[*.]{%d}\n" % side, f"a row of {side} (`*` or `.`)")
read(b"", "the end of the input")
sys.exit(42)
