"""From the bytes of a file to a grid of cells. `files.read_grid` is the way in."""
