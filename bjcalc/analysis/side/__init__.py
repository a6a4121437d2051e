"""Side bets."""
