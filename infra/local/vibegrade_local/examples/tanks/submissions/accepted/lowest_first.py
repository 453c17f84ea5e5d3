from __future__ import annotations


def water_level(floors: list[int], volume: int) -> float:
    wet, total = 0, volume
    for floor in sorted(floors):
        if floor * wet >= total:  # The level, total / wet, does not reach this floor.
            break
        wet, total = wet + 1, total + floor
    return total / wet


def main() -> None:
    _, volume = map(int, input().split())
    floors = list(map(int, input().split()))
    print(f"{water_level(floors, volume):.9f}")


main()
