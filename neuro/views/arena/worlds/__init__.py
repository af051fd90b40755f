"""Each world's drawing, in a module with the name of the world's own. It has `draw` and `THUMBNAIL`."""
