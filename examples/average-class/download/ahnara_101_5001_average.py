count = int(input())
scores = [int(word) for word in input().split()]
print(f"{sum(scores) / count:.2f}")
