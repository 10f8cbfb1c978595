print(input("Numbers? ").split()[1], "is the median")
