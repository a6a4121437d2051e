"""Files as rows of cells, whatever they hold."""
