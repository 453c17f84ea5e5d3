from __future__ import annotations

from math import gcd


def count_rings(intervals: list[int], minutes: int) -> int:
    # For each set of lines: how often they leave together, and whether to add or subtract that.
    sets = [(1, -1)]
    for interval in intervals:
        sets += [(period * interval // gcd(period, interval), -sign) for period, sign in sets]
    return sum(sign * (minutes // period) for period, sign in sets[1:])


def main() -> None:
    _, minutes = map(int, input().split())
    print(count_rings(list(map(int, input().split())), minutes))


main()
