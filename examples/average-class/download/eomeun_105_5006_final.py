count = int(input())
print(format(sum(map(int, input().split())) / count, ".2f"))
