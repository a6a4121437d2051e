"""Holding a figure against a game, and against its neighbours."""
