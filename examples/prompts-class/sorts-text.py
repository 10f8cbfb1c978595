words = input("Three numbers, please: ").split()
print(sorted(words)[1], "is the median")
