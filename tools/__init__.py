"""Programs that write parts of the manual."""
