"""All that numba compiles, for the extra `fast`. Each loop has a twin in numpy."""
