# Tries 1, 2, 3 and so on, which needs too many guesses.
for guess in range(1, 11):
    print(guess, flush=True)
    if input() == "correct":
        break
