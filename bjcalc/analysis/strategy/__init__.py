"""Charts: finding the best one, and valuing any."""
