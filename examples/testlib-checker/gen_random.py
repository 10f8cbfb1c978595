"""gen_random.py SEED SIZE: prints SIZE random integers, often with repeats."""
import random
import sys

random.seed(int(sys.argv[1]))
count = max(2, int(sys.argv[2]))
values = [random.randint(1, 2 * count) for _ in range(count)]
print(count, sum(random.sample(values, 2)))
print(*values)
