"""The algorithms, behind one small protocol."""
