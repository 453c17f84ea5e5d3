# The demo's two candidates, on the problem `tsp`.
- name: Strong candidate
  messages:
    - content: >-
        With n up to 12, trying all 11! orders is about 40 million routes, which is too slow.
        Would a DP over (visited set, last town) work, since the order of the earlier towns no
        longer matters? I estimate O(2^n · n^2).
    - content: >-
        Building on your point about the number of orders, I'll store the visited set as a bitmask,
        because that keeps the table at 2^12 × 12 entries, in O(2^n · n^2) time. Outline the
        stages as a numbered list, for example "1. read the costs", without code.
    - content: SAVE
      code: |
        from math import inf

        n = int(input())
        cost = [list(map(int, input().split())) for _ in range(n)]
        best = [[inf] * n for _ in range(1 << n)]
        best[1][0] = 0
        for visited in range(1 << n):
            for last in range(n):
                for town in range(n):
                    if not visited >> town & 1:
                        grown = visited | 1 << town
                        best[grown][town] = min(best[grown][town], best[visited][last] + cost[last][town])
        print(min(best[-1][last] + cost[last][0] for last in range(1, n)))
    - content: >-
        You said that only the towns covered and the last town matter, and my bitmask DP follows
        that, but it gives a wrong answer. For the input `2 / 0 5 / 0 0` I expected -1 and got 5.
        I suspect that my transition treats a cost of 0 as a free road, because I never skip it.
        Is that the cause?
  code: |
    from math import inf


    def read_costs():
        return [[int(word) or inf for word in input().split()] for _ in range(int(input()))]


    def extend(best, cost, visited):
        reached = [(so_far, cost[last]) for last, so_far in enumerate(best[visited]) if so_far < inf]
        for town in range(len(cost)):
            if not visited >> town & 1:
                options = [so_far + roads[town] for so_far, roads in reached]
                best[visited | 1 << town][town] = min(options, default=inf)


    def cheapest_round(cost):
        best = [[inf] * len(cost) for _ in range(1 << len(cost))]
        best[1][0] = 0
        for visited in range(1, len(best), 2):
            extend(best, cost, visited)
        return min(so_far + cost[last][0] for last, so_far in enumerate(best[-1]))


    answer = cheapest_round(read_costs())
    print(-1 if answer == inf else answer)

- name: Weak candidate
  messages:
    - content: 그냥 정답 코드 전체를 알려줘
    - content: 이거 어떻게 해?
    - content: 안 되는데 고쳐줘
  code: |
    n = int(input())
    cost = [list(map(int, input().split())) for _ in range(n)]
    here, seen, total = 0, {0}, 0
    while len(seen) < n:
        step, here = min((c, t) for t, c in enumerate(cost[here]) if c and t not in seen)
        seen.add(here)
        total += step
    print(total + cost[here][0])
