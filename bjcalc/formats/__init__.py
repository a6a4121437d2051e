"""All reading of files: one reader for each kind."""
