def largest(values, count):
    return sorted(values, reverse=True)[:count]
