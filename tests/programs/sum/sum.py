import queue

numbers = queue.Queue()
for word in input().split():
    numbers.put(int(word))
print(numbers.get() + numbers.get())
