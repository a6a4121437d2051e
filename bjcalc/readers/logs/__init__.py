"""Logs of rounds."""
