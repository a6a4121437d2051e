"""What each result says, as blocks of text and tables."""
