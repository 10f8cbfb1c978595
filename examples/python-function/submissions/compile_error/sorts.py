def largest(values, count):
    values.sort()
    return values[::-1][:count]
