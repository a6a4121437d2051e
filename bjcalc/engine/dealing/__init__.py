"""Sampling: many shoes dealt side by side through a compiled game."""
