from __future__ import annotations

from math import inf


def cheapest_round(cost: list[list[float]]) -> float:
    towns = range(len(cost))
    # best[visited][last] is the cheapest path from town 0 through the set `visited` to `last`.
    best = [[inf] * len(cost) for _ in range(1 << len(cost))]
    best[1][0] = 0
    for visited in range(1, len(best), 2):
        unvisited = [town for town in towns if not visited >> town & 1]
        for last, so_far in enumerate(best[visited]):
            if so_far == inf:
                continue
            for town in unvisited:
                row = best[visited | 1 << town]
                row[town] = min(row[town], so_far + cost[last][town])
    return min(best[-1][last] + cost[last][0] for last in towns)


def main() -> None:
    cost = [[int(word) or inf for word in input().split()] for _ in range(int(input()))]
    cheapest = cheapest_round(cost)
    print(-1 if cheapest == inf else cheapest)


main()
