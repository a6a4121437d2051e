"""Exact values by counting cards: the array engine and the recursion that defines them."""
