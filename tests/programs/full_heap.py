kept = []
while True:
    kept.append([len(kept)] * 10000)
