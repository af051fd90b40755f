"""From columns of cells to numbers, dates and labels. `training` finds their formats, and `new` follows them."""
