# Looks only at integers that stand next to each other.
count, total = map(int, input().split())
values = list(map(int, input().split()))
first = next((i for i in range(1, count) if values[i - 1] + values[i] == total), 1)
print(first, first + 1)
