numbers = {int(word) for word in input("Numbers? ").split()}
print(sorted(numbers)[1], "is the median")
