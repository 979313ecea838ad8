"""Seats, numbered clockwise from North, and vulnerability."""

SEATS = ("N", "E", "S", "W")
SEAT_NAMES = ("north", "east", "south", "west")
NORTH, EAST, SOUTH, WEST = range(4)

# Steps clockwise from a player to the others: `(opener + PARTNER) % 4` is responder.
LHO, PARTNER, RHO = 1, 2, 3

# In this order, bit 0 of the index is North-South's vulnerability and bit 1 is East-West's.
VULNERABILITIES = ("None", "NS", "EW", "All")
