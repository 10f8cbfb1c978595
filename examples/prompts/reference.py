numbers = sorted(map(int, input("Three integers: ").split()))
print(numbers[1], "is the median")
