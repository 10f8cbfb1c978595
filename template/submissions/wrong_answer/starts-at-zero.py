# Starts from 0, which is wrong when every number is negative.
input()
largest = 0
for number in map(int, input().split()):
    largest = max(largest, number)
print(largest)
