"""Stage one: rules become tables. No shoe is known here, and no later stage reads rules."""
