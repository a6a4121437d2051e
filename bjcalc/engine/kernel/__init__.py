"""The arithmetic of cards that leave a shoe. It knows no rule."""
