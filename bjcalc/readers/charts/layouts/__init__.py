"""Finding the cells and their labels in each layout: grids, a row a cell, and JSON or arrays."""
