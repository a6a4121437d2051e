"""A side bet as data: its rows, its files, and the bets that ship."""
