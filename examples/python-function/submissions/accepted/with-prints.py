def largest(values, count):
    rest, chosen = list(values), []
    while rest and len(chosen) < count:
        chosen.append(max(rest))
        rest.remove(chosen[-1])
    return chosen


print("trying it:", largest([1, 2], 1))
