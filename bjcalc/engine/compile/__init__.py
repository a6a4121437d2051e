"""Stage one: rules become tables. No shoe is known here."""
