"""Any table about hands, whatever its shape, as cells that carry their labels."""
