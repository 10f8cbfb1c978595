count, total = map(int, input().split())
values = list(map(int, input().split()))
last = {value: position for position, value in enumerate(values, 1)}
for position, value in enumerate(values, 1):
    if last.get(total - value, position) != position:
        print(last[total - value], position)
        break
