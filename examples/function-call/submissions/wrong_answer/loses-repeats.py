def largest(values, count):
    return sorted(set(values), reverse=True)[:count]
