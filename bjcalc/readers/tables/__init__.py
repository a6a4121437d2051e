"""Files as tables, whatever they hold: their rows, their cells, and what their headings name."""
