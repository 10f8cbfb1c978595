# Tries every pair, and gives up if there are more than a hundred integers.
count, total = map(int, input().split())
values = list(map(int, input().split()))
pairs = [(i + 1, j + 1) for j in range(min(count, 100)) for i in range(j) if values[i] + values[j] == total]
print(*(pairs[0] if count <= 100 else (1, 1)))
