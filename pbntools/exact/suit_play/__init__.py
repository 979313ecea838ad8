"""The best play of one suit, when declarer sees only the cards played and the defenders see all.

Declarer is South here, whoever declares at the table.
"""
