def largest(values, count):
    rest, chosen = set(values), []
    while rest and len(chosen) < count:
        chosen.append(max(rest))
        rest.remove(chosen[-1])
    return chosen
