"""Judging other programs: their charts, EV tables, dealt rounds and simulations."""
