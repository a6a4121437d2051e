"""Comparing another program's table of EVs with ours, and diagnosing where it differs."""
