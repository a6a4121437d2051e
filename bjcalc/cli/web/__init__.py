"""The calculator in a browser, and the API under it."""
