# Spends its ten guesses on the lowest numbers.
for guess in range(1, 11):
    print(guess, flush=True)
    if input() == "correct":
        break
