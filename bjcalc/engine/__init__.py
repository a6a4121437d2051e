"""Exact values by counting cards: the array engine and the recursion that defines them."""

# glibc hands freed memory back to the system after each solve, and fetching it again takes as long
# as the solve. Once it has freed one block of this size, it keeps twice that. No page is touched.
bytes(30 * 2**20)
