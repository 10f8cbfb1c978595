"""Exits 0 if standard input holds valid arguments, and otherwise says what is wrong."""
import json
import sys

values, count = (json.loads(line) for line in sys.stdin if line.strip())
if type(values) is not list or not all(type(v) is int and abs(v) <= 10**9 for v in values):
    sys.exit("line 1: expected a list of integers between -10^9 and 10^9")
if type(count) is not int or not 1 <= count <= 1000:
    sys.exit("line 2: the count lies between 1 and 1000")
