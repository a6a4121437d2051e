"""A strategy as a chart: its rows, its cells and its index plays."""
