"""Stage three: how often each hand arises, and all that follows from that."""
