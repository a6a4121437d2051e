"""One shoe's values and choices, worked back from 21 through a compiled game."""
