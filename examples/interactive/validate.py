"""Exits 0 if standard input holds one integer from 1 to 1000."""
import re
import sys

if not re.fullmatch(rb"([1-9][0-9]{0,2}|1000)\n", sys.stdin.buffer.read()):
    sys.exit("expected one integer from 1 to 1000")
