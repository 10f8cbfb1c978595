count = int(input("How many scores? "))
scores = map(int, input().split())
print("%.2f" % (sum(scores) / count))
