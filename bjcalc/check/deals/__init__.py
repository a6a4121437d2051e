"""Stacked deals that reach every rule, for testing an engine."""
