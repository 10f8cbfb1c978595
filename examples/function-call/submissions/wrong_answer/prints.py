def largest(values, count):
    print(sorted(values, reverse=True)[:count])
