"""Results as text, JSON, files and pictures. `dispatch.report` is the way in."""
