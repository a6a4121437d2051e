"""What a hand, the dealer and a whole game come to."""
