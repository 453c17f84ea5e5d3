"""The level may have to rise a billion metres."""

_, volume = map(int, input().split())
floors = list(map(int, input().split()))
level, wet = min(floors), floors.count(min(floors))
while volume > wet:
    volume -= wet
    level += 1
    wet += floors.count(level)
print(level + volume / wet)
