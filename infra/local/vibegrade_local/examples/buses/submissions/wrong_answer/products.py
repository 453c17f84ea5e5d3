"""Lines 4 and 6 meet every 12 minutes, not every 24."""

_, minutes = map(int, input().split())
sets = [(1, -1)]
for interval in map(int, input().split()):
    sets += [(period * interval, -sign) for period, sign in sets]
print(sum(sign * (minutes // period) for period, sign in sets[1:]))
