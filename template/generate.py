"""generate.py SEED SIZE: prints an input. The same arguments must give the same one."""
import random
import sys

seed, size = int(sys.argv[1]), int(sys.argv[2])
random.seed(seed)
count = min(size, 100_000)
low, high = random.choice([(-9, 9), (-10**9, 10**9), (-10**9, -1), (0, 10**9)])
print(count)
print(*(random.randint(low, high) for _ in range(count)))
