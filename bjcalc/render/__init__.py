"""Results as text, JSON, files and pictures. Nothing here computes one."""
