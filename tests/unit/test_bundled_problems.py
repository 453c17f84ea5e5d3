"""Each bundled answer is confirmed by a brute force that shares no idea with the reference."""

import math
from fractions import Fraction

import pytest

from vibegrade_local.examples import bundled_problems
from vibegrade_local.files.problems import read_package, read_problem


def try_every_route(count, *costs):
    best = math.inf

    def walk(here, unvisited, spent):
        nonlocal best
        for town in unvisited or {0}:
            road = costs[here * count + town]
            if road and spent + road < best:
                if unvisited:
                    walk(town, unvisited - {town}, spent + road)
                else:
                    best = spent + road

    walk(0, set(range(1, count)), 0)
    return -1 if best == math.inf else best


def try_every_level(_count, volume, *floors):
    """The level is one of the means over the tanks up to some floor: the one that holds it all."""
    groups = [[floor for floor in floors if floor <= top] for top in floors]
    levels = {Fraction(volume + sum(group), len(group)) for group in groups}
    [level] = [each for each in levels if sum(max(0, each - floor) for floor in floors) == volume]
    return pytest.approx(float(level), rel=0, abs=1e-6)


def count_every_minute(_count, minutes, *intervals):
    """The timetable repeats, so one cycle of it is enough."""
    cycle = min(math.lcm(*intervals), minutes)
    rings = {minute for each in intervals for minute in range(each, cycle + 1, each)}
    return minutes // cycle * len(rings) + sum(minute <= minutes % cycle for minute in rings)


BRUTE_FORCES = {"tsp": try_every_route, "tanks": try_every_level, "buses": count_every_minute}


@pytest.mark.parametrize("name", bundled_problems())
def test_a_brute_force_confirms_every_answer(name):
    for case in read_problem(bundled_problems()[name]).cases:
        assert float(case.answer) == BRUTE_FORCES[name](*map(int, case.input.split())), case.name


@pytest.mark.parametrize("name", BRUTE_FORCES)
def test_a_bundled_problem_is_ready_for_an_exam(name):
    package = read_package(bundled_problems()[name])
    problem = package.problem
    assert len(problem.cases) >= 10
    assert [case.group for case in problem.cases].count("SAMPLE") == 2
    assert len(problem.hints) >= 3
    assert all(hint.keys() == {"en", "ko"} for hint in problem.hints)
    assert "## Input" in problem.statement and "## 입력" in problem.statement
    assert problem.reference.language == "python"
    assert package.timing.stated_ms
