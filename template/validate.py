"""Exits 0 if standard input is a valid input, and otherwise says what is wrong."""
import re
import sys

lines = sys.stdin.read().split("\n")
if len(lines) != 3 or lines[2]:
    sys.exit("expected two lines")
count, numbers = lines[0], lines[1].split(" ")
if not all(re.fullmatch(r"0|-?[1-9][0-9]{0,9}", token) for token in [count, *numbers]):
    sys.exit("expected integers, separated by single spaces")
if not 1 <= int(count) <= 100_000:
    sys.exit("line 1: N lies between 1 and 100000")
if len(numbers) != int(count):
    sys.exit("line 2: expected N numbers")
if any(abs(int(number)) > 10**9 for number in numbers):
    sys.exit("line 2: each number lies between -10^9 and 10^9")
