"""Replaying the rounds of another engine's log, and finding their faults."""
