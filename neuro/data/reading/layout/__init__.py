"""From a grid to its header and its rows of data. `table.find_table` is the way in."""
