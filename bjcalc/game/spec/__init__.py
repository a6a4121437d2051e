"""A game as data: the registry of rules, and the ways in which they are written."""
