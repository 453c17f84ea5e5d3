"""Forgets that a high tank may stay dry."""

count, volume = map(int, input().split())
print((volume + sum(map(int, input().split()))) / count)
