"""Twelve towns have 39,916,800 rounds."""

from itertools import permutations
from math import inf

cost = [[int(word) or inf for word in input().split()] for _ in range(int(input()))]
cheapest = min(
    sum(cost[route[step - 1]][town] for step, town in enumerate(route))
    for route in ((0, *order) for order in permutations(range(1, len(cost))))
)
print(-1 if cheapest == inf else cheapest)
