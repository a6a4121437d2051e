"""Playing rounds on another program, through an adapter."""
