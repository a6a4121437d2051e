"""A player at a table: the shoe so far, advice on the hand in turn, and practice."""
