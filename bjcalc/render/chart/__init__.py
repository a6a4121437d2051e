"""A strategy chart as it is printed."""
