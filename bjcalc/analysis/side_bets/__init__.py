"""What side bets are worth, whether they can be counted, and what they should pay."""
