"""How results spread: over one round, and over a session."""
