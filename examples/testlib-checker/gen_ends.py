"""gen_ends.py SEED SIZE: prints SIZE integers, of which only the last two have the sum."""
import random
import sys

random.seed(int(sys.argv[1]))
count = max(2, int(sys.argv[2]))
values = [random.randint(1, 10**8) for _ in range(count - 2)] + [10**9 - 1, 10**9]
print(count, values[-2] + values[-1])
print(*values)
