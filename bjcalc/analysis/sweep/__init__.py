"""Many games or many shoes at once."""
