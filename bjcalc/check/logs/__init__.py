"""Logs of rounds: dealing them for another engine, and judging what it played."""
