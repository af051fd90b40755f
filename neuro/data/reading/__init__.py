"""Reading a file in three steps: its format gives a grid, the layout gives the table in it, and columns get kinds."""
