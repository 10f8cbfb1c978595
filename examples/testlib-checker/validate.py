"""validate.py [--group NAME]: exits 0 if standard input is valid, and otherwise says what is wrong."""
import re
import sys

largest = 100 if sys.argv[1:3] == ["--group", "small"] else 200_000
number = rb"[1-9][0-9]{0,9}"
lines = sys.stdin.buffer.read().split(b"\n")
rows = [line.split(b" ") for line in lines[:2]]
if lines[2:] != [b""] or len(rows[0]) != 2 or not all(re.fullmatch(number, word) for row in rows for word in row):
    sys.exit("expected N and S on one line and the integers on the next, all positive")
(count, total), values = [list(map(int, row)) for row in rows]
if not 2 <= count <= largest:
    sys.exit(f"N lies between 2 and {largest}")
if len(values) != count or max(values) > 10**9:
    sys.exit("expected N integers up to 10^9")
seen = set()
for value in values:
    if total - value in seen:
        sys.exit(0)
    seen.add(value)
sys.exit("no pair has the sum S")
