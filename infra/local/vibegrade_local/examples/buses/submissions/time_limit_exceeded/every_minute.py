"""There may be 10^15 minutes."""

_, minutes = map(int, input().split())
intervals = list(map(int, input().split()))
print(sum(any(minute % each == 0 for each in intervals) for minute in range(1, minutes + 1)))
