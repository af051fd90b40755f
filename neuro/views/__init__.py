"""Plain data for each picture, and the figure made from it."""
