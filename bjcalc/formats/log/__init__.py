"""Logs of rounds: their records, what their columns mean, and the rounds that they state."""
