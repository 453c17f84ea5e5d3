"""The cheapest next road can force a dear one later."""

from math import inf

cost = [[int(word) or inf for word in input().split()] for _ in range(int(input()))]
here, total = 0, 0.0
unvisited = list(range(1, len(cost)))
while unvisited:
    nearest = min(unvisited, key=cost[here].__getitem__)
    unvisited.remove(nearest)
    here, total = nearest, total + cost[here][nearest]
total += cost[here][0]
print(-1 if total == inf else int(total))
